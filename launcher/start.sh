#!/bin/sh
# What the launchers for Linux and macOS do. All that is installed goes in .runtime, in winkeye's folder.
root=$(cd "$(dirname "$0")/.." && pwd) || exit 1
runtime=$root/.runtime
python=$runtime/env/bin/python
log=$runtime/setting-up.log

give_up() {
    printf '\n%s\n' "$1"
    # A window that was opened by a double click would close before this could be read.
    [ -t 0 ] && printf 'Press Enter to close this window. ' && read -r _
    exit 1
}

check_system() {
    case $(uname -m) in
        i?86 | armv[67]*) give_up "This is a 32-bit system, and winkeye's libraries need a 64-bit one. Use another laptop." ;;
    esac
    if [ "$(uname)" = Darwin ] && macos=$(sw_vers -productVersion) && [ "${macos%%.*}" -lt 15 ]; then
        give_up "This Mac has macOS $macos, and winkeye's libraries need 15 or later. Update it, or use another laptop."
    fi
}

fetch_uv() {
    echo "Step 1 of 3: fetching uv, which installs the rest."
    # A Mac's own python3 only offers to install Apple's developer tools.
    [ "$(uname)" != Darwin ] && python3 -m pip install --quiet --upgrade --target "$runtime/uv" uv 2>/dev/null && return
    installer=https://astral.sh/uv/install.sh
    { curl -LsSf $installer || wget -qO- $installer; } | UV_UNMANAGED_INSTALL=$runtime/uv/bin sh >/dev/null
}

install() (
    cd "$root" || exit
    PATH=$runtime/uv/bin:$PATH
    # A network that inspects HTTPS has its certificate in the system's list, and not in uv's own.
    export UV_SYSTEM_CERTS=1
    [ "$(uname)" = Darwin ] && export UV_MANAGED_PYTHON=1
    if command -v uv >/dev/null; then echo "Step 1 of 3: uv is here already."; else fetch_uv; fi
    command -v uv >/dev/null || exit
    echo "Step 2 of 3: finding Python, or fetching it."
    "$python" -c "" 2>/dev/null || uv venv --quiet --clear --python ">=3.11,<3.14" "$runtime/env" || exit
    echo "Step 3 of 3: fetching winkeye's libraries, about 200 MB."
    # The build would keep files that an upgrade has removed.
    rm -rf build/lib
    uv pip install --python "$python" --constraint constraints.txt --only-binary :all: --no-binary winkeye \
        --reinstall-package winkeye --compile-bytecode . && "$python" launcher/stamp.py write
)

# The first row of causes.txt whose words are in the log.
cause() {
    said=$(while IFS= read -r line; do printf '%s\n' "$line"; done <"$log")
    while IFS='|' read -r words remedy; do
        case $said in *"$words"*) echo "$remedy" && return ;; esac
    done <"$root/launcher/causes.txt"
}

is_installed() {
    "$python" "$root/launcher/stamp.py" check 2>/dev/null
}

if ! is_installed; then
    check_system
    mkdir -p "$runtime" && true >"$log" ||
        give_up "winkeye can't write in $root. Move its folder to your home folder, and start it there."
    echo "Setting winkeye up. This needs the internet and a few minutes. Later starts need neither."
    install 2>&1 | while IFS= read -r line; do printf '%s\n' "$line" && printf '%s\n' "$line" >>"$log"; done
    if ! is_installed; then
        [ -f "$runtime/env/winkeye-stamp" ] && [ -x "$python" ] || give_up "Setting up didn't finish. $(cause)"
        cause
        echo "The upgrade didn't finish, so this is the winkeye that you had before. It will be tried again next time."
    fi
fi

# Ctrl-C is for winkeye.
trap : INT
"$python" -P -m winkeye "$@" || give_up "winkeye has stopped. The reason is above."
