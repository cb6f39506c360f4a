"""How long a shot takes from a phone's camera to a spectator.

    python -m benchmarks.phone [SECONDS]

The system's Chromium stands for the phone, with the demo's video as its fake camera, and sends it over HTTPS on
loopback. A shot's frame is the one at which `winkeye record` publishes it. Its delay runs from when that frame is put
before the camera until a spectator's stream has the shot. The phone's test uses this camera too.
"""

import json
import statistics
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib.resources import files
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import httpx2
from playwright.sync_api import BrowserType, Error, Page, sync_playwright

from benchmarks.kit.serving import Server, scorer_at
from benchmarks.kit.verdicts import print_load, within
from tests.pages.rig import OFFLINE, PHONE, find_chromium
from winkeye.calibration.geometry import Image
from winkeye.recorder.cameras.video import Video
from winkeye.recorder.watching.recording import Recording

DEMO = Path(str(files("winkeye") / "demo.mp4"))
MOST_DELAY_S = 1.0


class FakeCamera:
    """Chromium reads its video again for every frame, so a video of one frame shows whatever was last written to it."""

    def __init__(self, path: Path, image: Image) -> None:
        self.path, self._count = path, 0
        self._header = f"YUV4MPEG2 W{image.shape[1]} H{image.shape[0]} F15:1 Ip A1:1 C420jpeg\nFRAME\n".encode()
        path.touch()
        self.show(image)

    def show(self, image: Image) -> None:
        """With one corner changed, as a sensor's noise would change it all."""
        planes, self._count = cv2.cvtColor(image, cv2.COLOR_RGB2YUV_I420), self._count + 1
        planes[:8, :8] = 20 + 7 * self._count % 200
        with self.path.open("r+b") as video:
            video.write(self._header + planes.tobytes())


@contextmanager
def phone_with(chromium: BrowserType, camera: FakeCamera) -> Iterator[Page]:
    fakes = ["device-for-media-stream", "ui-for-media-stream"]
    options = [*OFFLINE, *(f"--use-fake-{fake}" for fake in fakes), f"--use-file-for-fake-video-capture={camera.path}"]
    with closing(chromium.launch(executable_path=find_chromium(), args=[*options, "--disable-gpu"])) as browser:
        page = browser.new_page(**PHONE)
        page.set_default_timeout(120_000)
        yield page


def go_past_the_warning(page: Page, link: str) -> None:
    page.goto(link)
    with suppress(Error):
        page.get_by_role("link", name="Go on to the camera").click()
    page.get_by_role("button", name="Advanced").click()
    page.get_by_role("link", name="Proceed").click()


def note_shots(port: int, arrived_s: dict[int, float]) -> None:
    with suppress(httpx2.HTTPError), scorer_at(port) as client, client.stream("GET", "/api/tables/1/stream") as stream:
        for line in stream.iter_lines():
            if line.startswith("data: ") and (shot := json.loads(line[6:]).get("last_shot")):
                arrived_s.setdefault(shot["number"], time.monotonic())


def main(seconds: float) -> bool:
    recording = Recording()
    for frame in takewhile(lambda frame: frame.time_s < seconds, Video(DEMO)):
        recording.see(frame)
    due_s = {step.shot.number: step.recorded.time_s for step in recording.game.history() if step.shot}
    arrived_s: dict[int, float] = {}
    shown_s: dict[float, float] = {}
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        camera = FakeCamera(Path(folder, "camera.y4m"), image := next(iter(Video(DEMO))).image())
        with (
            closing(Server(Path(folder), "--camera", "phone")) as server,
            phone_with(playwright.chromium, camera) as page,
        ):
            threading.Thread(target=note_shots, args=(server.port, arrived_s), daemon=True).start()
            go_past_the_warning(page, server.client.get("/api/tables/1/camera/link").json()["url"])
            while not page.get_by_text("Resolution").count():
                camera.show(image)
                time.sleep(0.2)
            began_s = time.monotonic()
            for frame in takewhile(lambda frame: frame.time_s < seconds + 2, Video(DEMO)):
                image = frame.image()
                time.sleep(max(0.0, began_s + frame.time_s - time.monotonic()))
                shown_s[round(frame.time_s, 3)] = time.monotonic()
                camera.show(image)
            print_load()
    delays_s = [arrived_s[number] - shown_s[time_s] for number, time_s in due_s.items() if number in arrived_s]
    print(f"{len(delays_s)} of {len(due_s)} shots arrived, after a median of {statistics.median(delays_s):.2f} s")
    return within("The longest from a shot's frame to a spectator, in seconds", max(delays_s), MOST_DELAY_S)


if __name__ == "__main__":
    sys.exit(not main(float(sys.argv[1]) if len(sys.argv) > 1 else 120.0))
