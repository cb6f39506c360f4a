"""The launcher for Linux, whose script is also the Mac's."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.interface.desk_rig import Laptop, needs_linux
from tests.pages.looking import confirm, press

ROOT = Path(__file__).parents[3]
pytestmark = needs_linux

# It installs a winkeye that prints its arguments, and where it was started.
UV = f"""#!/bin/sh
[ -e "$HOME/offline" ] && exit 1
[ -e "$HOME/fault" ] && read -r fault <"$HOME/fault" && echo "$fault" >&2 && exit 2
[ "$1" = venv ] && exec '{sys.executable}' -m venv --without-pip .runtime/env
cd .runtime/env/lib/*/site-packages
echo 'import os, sys; print("winkeye", *sys.argv[1:], os.getcwd())' >winkeye.py
"""
CURL = """#!/bin/sh
[ -e "$HOME/offline" ] || echo 'mkdir -p "$UV_UNMANAGED_INSTALL"; cp "$HOME/uv" "$UV_UNMANAGED_INSTALL"'
"""
FAULTS = {
    "Failed to fetch: invalid peer certificate: UnknownIssuer": "inspects secure connections",
    "Failed to download: No space left on device (os error 28)": "disk is full",
    "No solution found: av==18.1.1 has no usable wheels": "aren't made for this system",
    "something new": "The reason is above",
}


def scripts(folder, **texts):
    folder.mkdir(exist_ok=True)
    for name, text in texts.items():
        (folder / name).write_text(text)
        (folder / name).chmod(0o755)


def test_a_launcher_needs_the_internet_only_to_install_or_upgrade_and_says_when_it_has_none(tmp_path):
    folder, offline = tmp_path / "my winkeye", tmp_path / "offline"
    shutil.copytree(ROOT / "launcher", folder / "launcher")
    (folder / "api").mkdir()
    for name in ("start-linux.sh", "start-macos.command", "pyproject.toml", "constraints.txt", "api/app.py"):
        shutil.copy(ROOT / name, folder / name)
    scripts(tmp_path, uv=UV)
    scripts(tools := tmp_path / "bin", curl=CURL)
    for name in ("sh", "dirname", "readlink", "uname", "mkdir", "cp", "rm"):
        (tools / name).symlink_to(shutil.which(name))

    def start(launcher="start-linux.sh"):
        environment = {"HOME": str(tmp_path), "PATH": str(tools)}
        done = subprocess.run(
            [folder / launcher, "score"], cwd=tmp_path, env=environment, input=b"", capture_output=True
        )
        return done.returncode, done.stdout.decode()

    ran = f"winkeye score {tmp_path}\n"
    offline.touch()
    status, said = start()
    assert status == 1
    assert "Check that you are on the internet" in said
    offline.unlink()
    for fault, cause in FAULTS.items():
        (tmp_path / "fault").write_text(f"error: {fault}\n")
        assert cause in start()[1].splitlines()[-1]
    (tmp_path / "fault").unlink()
    assert start()[1].endswith(f"about 200 MB.\n{ran}")
    offline.touch()
    folder = folder.rename(tmp_path / "moved")
    assert start() == start("start-macos.command") == (0, ran)
    (folder / "api" / "app.py").write_text("Newer")
    assert start()[1].endswith(f"tried again next time.\n{ran}")
    offline.unlink()
    assert start()[1].endswith(f"about 200 MB.\n{ran}")
    assert start() == (0, ran)


@pytest.mark.parametrize(("system", "machine", "cause"), [("Darwin", "x86_64", "14.7"), ("Linux", "i686", "32-bit")])
def test_a_system_that_is_too_old_is_told_so(tmp_path, system, machine, cause):
    shutil.copytree(ROOT / "launcher", tmp_path / "launcher")
    uname = f'#!/bin/sh\n[ "$1" ] && echo {machine} || echo {system}'
    scripts(tools := tmp_path / "bin", uname=uname, sw_vers="#!/bin/sh\necho 14.7")
    (tools / "dirname").symlink_to(shutil.which("dirname"))
    command = [shutil.which("sh"), tmp_path / "launcher" / "start.sh"]
    assert cause in subprocess.run(command, env={"PATH": str(tools)}, input="", capture_output=True, text=True).stdout


def test_the_windows_launcher_keeps_its_line_ends():
    text = (ROOT / "start-windows.bat").read_bytes()
    assert text.count(b"\n") == text.count(b"\r\n") > 0


@pytest.mark.parametrize("setting", ["UV_MANAGED_PYTHON", "UV_SYSTEM_CERTS"])
def test_the_windows_launcher_tells_uv_what_to_trust_before_it_looks_for_python(setting):
    before, _ = (ROOT / "start-windows.bat").read_text().split("\nuv venv ")
    assert f"set {setting}=1" in before.splitlines()


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a clone to make the ZIP from")
def test_from_an_unpacked_zip_with_no_uv_one_click_reaches_a_live_demo_table(tmp_path, visit):
    """It fetches uv with this Python's pip, and so needs the package index."""
    subprocess.run(["git", "archive", "--prefix=winkeye main/", "-o", tmp_path / "w.zip", "HEAD"], cwd=ROOT, check=True)
    subprocess.run(["unzip", "-q", "w.zip"], cwd=tmp_path, check=True)
    scripts(tools := tmp_path / "bin", curl="#!/bin/sh")
    (tools / "python3").symlink_to(Path(sys.base_prefix) / "bin" / "python3")
    path = os.pathsep.join((str(tools), "/usr/bin", "/bin"))
    assert not shutil.which("uv", path=path)
    with closing(Laptop(tmp_path, PATH=path, DISPLAY="", WAYLAND_DISPLAY="", UV_PYTHON_DOWNLOADS="never")) as laptop:
        launcher = laptop.start("desk", "--port", "0", program=[tmp_path / "winkeye main" / "start-linux.sh"])
        while launcher.poll() is None and not laptop.data.exists():
            time.sleep(0.2)
        desk = visit(*laptop.opened(1))
        with desk.expect_popup() as opening:
            press(desk, "Play the demo")
        expect(opening.value.get_by_text("Live", exact=True)).to_be_visible()
        press(desk, "Stop")
        confirm(desk, "Stop winkeye")
        assert launcher.wait(60) == 0
