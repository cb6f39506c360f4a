"""The system's WebKit and Firefox, which Playwright can't drive, through the few WebDriver commands that are needed."""

import os
import shutil
import subprocess
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import httpx2
import psutil

from benchmarks.kit.serving import free_port
from tests.recorder.stand_ins import eventually

NEEDS = {"webkit": ("WebKitWebDriver", "xvfb-run"), "firefox": ("geckodriver", "firefox-esr")}
_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
_ENTER = "\ue007"
_FIREFOX_PREFERENCES = {
    "media.navigator.streams.fake": True,
    "media.navigator.permission.disabled": True,
    # No name resolves, so Firefox can't call home.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
}
_FIND = """
const [selector, text] = arguments;
const scope = document.querySelector("dialog[open]") ?? document;
const shows = (each) => each.getClientRects().length && each.textContent.includes(text);
return [...scope.querySelectorAll(selector)].find(shows) ?? null;
"""
_NOTE_FAULTS = """
window.faults = [];
addEventListener("error", ({ message }) => faults.push(message));
addEventListener("unhandledrejection", ({ reason }) => faults.push(String(reason)));
"""


@contextmanager
def driven(name, home):
    port = free_port()
    if name == "webkit":
        command = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"]
        binary = str(max(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
        options = {"binary": binary, "args": ["--automation", "--enable-mock-capture-devices=true"]}
        wishes = {"webkitgtk:browserOptions": options}
    else:
        command = ["geckodriver", "--port", str(port), "--websocket-port", "0"]
        options = {"binary": shutil.which("firefox-esr"), "args": ["-headless"], "prefs": _FIREFOX_PREFERENCES}
        wishes = {"moz:firefoxOptions": options}
    environment = {key: value for key, value in os.environ.items() if not key.lower().endswith("_proxy")}
    environment |= {"HOME": str(home), "TMPDIR": str(home), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    with ExitStack() as running, (home / "driver.log").open("w") as log:
        running.callback(_end, psutil.Popen(command, env=environment, stdout=log, stderr=subprocess.STDOUT))
        client = running.enter_context(httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False))
        eventually(lambda: _answers(client))
        yield running.enter_context(closing(Window(client, wishes | {"acceptInsecureCerts": True})))


def _answers(client):
    with suppress(httpx2.TransportError):
        return client.get("/status").is_success
    return False


def _end(driver):
    for process in (processes := [*driver.children(recursive=True), driver]):
        with suppress(psutil.NoSuchProcess):
            process.terminate()
    psutil.wait_procs(processes, timeout=10)


class Window:
    """Every look waits for what it wants. An uncaught error in a page that has loaded fails the next look."""

    def __init__(self, client, wishes):
        self._client, self._session = client, "/session"
        self._session += "/" + self._do("", capabilities={"alwaysMatch": wishes})["sessionId"]

    def close(self):
        self._client.delete(self._session)

    def _do(self, path, **body):
        reply = self._client.post(self._session + path, json=body)
        assert reply.is_success, reply.text
        return reply.json()["value"]

    def run(self, script, *arguments):
        return self._do("/execute/sync", script=script, args=arguments)

    def go(self, url):
        self._do("/url", url=url)
        self.run(_NOTE_FAULTS)

    def see(self, selector, text=""):
        try:
            element = eventually(lambda: self.run(_FIND, selector, text) or time.sleep(0.1))
        except AssertionError:
            shown = self.run("return [document.body.innerText, window.faults]")
            raise AssertionError(f"No {selector} with {text!r} in {shown}") from None
        assert not self.run("return window.faults")
        return element

    def press(self, text, selector="button, a"):
        """A real click, tried again if the page has redrawn the button or is shielding it from a double tap."""

        def clicked():
            self.run("arguments[0].scrollIntoView({ block: 'center' })", element := self.see(selector, text))
            return self._client.post(f"{self._session}/element/{element[_ELEMENT]}/click", json={}).is_success

        eventually(clicked)

    def type(self, selector, text):
        self._do(f"/element/{self.see(selector)[_ELEMENT]}/value", text=str(text).replace("\n", _ENTER))
