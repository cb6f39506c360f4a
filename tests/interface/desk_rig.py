"""`winkeye` as a person starts it, with a stand-in for the browser that it opens."""

import os
import subprocess
import sys
from contextlib import ExitStack, suppress

import psutil
import pytest

from tests.faults.conftest import winkeye_after
from tests.recorder.stand_ins import eventually

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs a shell, and all of 127.0.0.0/8")

# An address of this computer's that only a listener on every address answers at, as the Wi-Fi's is.
WIFI = "127.0.0.2"
_ON_WIFI = (
    f"from winkeye.api.serving import network; network.networks = lambda: [network.Network('Wi-Fi', '{WIFI}', False)]"
)


class Laptop:
    """Its data folder is `data`. `environment` replaces this computer's settings."""

    def __init__(self, home, **environment):
        self.data, self._opened, self._processes = home / "winkeye", home / "opened", ExitStack()
        self._opened.touch()
        (browser := home / "browser").write_text(f"#!/bin/sh\necho \"$1\" >> '{self._opened}'\n")
        browser.chmod(0o755)
        self.environment = os.environ | {"XDG_DATA_HOME": str(home), "BROWSER": str(browser)} | environment
        self.environment |= {"WINKEYE_TOKEN": "the-token", "WAKEPY_FAKE_SUCCESS": "1"}

    def start(self, *arguments, program=None):
        command = [*(program or winkeye_after(_ON_WIFI)), *arguments]
        process = subprocess.Popen(command, env=self.environment, stdin=subprocess.DEVNULL)
        self._processes.enter_context(process)
        self._processes.callback(_end, process)
        return process

    def opened(self, count):
        """The links that the browser has been given, once there are this many."""
        return eventually(lambda: len(links := self._opened.read_text().split()) >= count and links)

    def close(self):
        self._processes.close()


def _end(process):
    if process.poll() is None:
        for each in [*psutil.Process(process.pid).children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):
                each.kill()
