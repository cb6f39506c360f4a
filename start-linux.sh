#!/bin/sh
# Starts winkeye on Linux. Double-click it, or right-click it and choose "Run as a Program".
start=$(dirname "$(readlink -f "$0")")/launcher/start.sh

# Some file managers give a script no window, and the first start would then be silent for minutes.
if [ $# = 0 ] && [ ! -t 0 ] && [ ! -t 1 ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ]; then
    for terminal in "x-terminal-emulator -e" "gnome-terminal --" "ptyxis --" "konsole -e" "xfce4-terminal -x" "xterm -e"; do
        command -v "${terminal% *}" >/dev/null && exec $terminal sh "$start"
    done
fi
exec sh "$start" "$@"
