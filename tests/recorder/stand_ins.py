"""A network camera on loopback, a follower that does as it is told, and events to play."""

import asyncio
import base64
import functools
import io
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import PIL.Image

from winkeye.calibration.geometry import Calibration
from winkeye.following.scoresheet import NextGame
from winkeye.recorder.pictures import Area, Picture
from winkeye.recorder.watching.outputs import Check, Seen, Status
from winkeye.rules.equipment import Mat
from winkeye.rules.formats.position_json import position_from_json
from winkeye.rules.play.events import Shot

SCRIPTED = "tests.recorder.stand_ins:ScriptedFollower"
PASSWORD = "s3cr@t#100%"


def eventually(check):
    """What `check` returns once it is true. The deadline only stops a broken test from hanging."""
    deadline = time.monotonic() + 90
    while not (result := check()):
        assert time.monotonic() < deadline, "never happened"
        time.sleep(0.02)
    return result


def awaited(coroutine):
    """In a thread of its own, since Playwright keeps a loop running in this one once a page has been tested."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


def jpeg_of(level, size=(320, 180)):
    out = io.BytesIO()
    PIL.Image.new("RGB", size, (level, level, level)).save(out, "JPEG")
    return out.getvalue()


@functools.lru_cache(8)
def with_noise(jpeg, parity):
    """With one corner changed a little, as a real sensor's pictures always differ somewhere."""
    picture, out = PIL.Image.open(io.BytesIO(jpeg)), io.BytesIO()
    if parity:
        picture.paste(picture.crop((0, 0, 8, 8)).point(lambda level: level ^ 8))
    picture.save(out, "JPEG", quality="keep")
    return out.getvalue()


def position(*free, potted=()):
    """The JSON of a position with these winks in play, in a row."""
    winks = [
        {"id": wink, "state": "free", "mm": [100 + 40 * n, 50], "pixel": [60 + 40 * n, 50]}
        for n, wink in enumerate(free)
    ]
    return {"winks": winks + [{"id": wink, "state": "potted"} for wink in potted], "squops": []}


def shot(*free, **more):
    return {"type": "shot", "position": position(*free), **more}


SQUOP_IN_DOUBT = {
    "kind": "close_call",
    "winks": ["blue-1", "green-1"],
    "message": "Is blue on green?",
    "choices": [
        {
            "answers": [
                {"label": "Apart", "likelihood": 0.6, "winks": [], "squops": [], "apart": [["blue-1", "green-1"]]},
                {
                    "label": "Blue on green",
                    "likelihood": 0.4,
                    "winks": [],
                    "squops": [{"over": "blue-1", "under": "green-1"}],
                    "apart": [],
                },
            ]
        }
    ],
}


class MjpegCamera:
    """Sends frames of one grey `level`, or else `jpeg`, while `flowing` is set, to whoever has the password.

    Like a phone's app, it has a home page at / and a single photo at /shot.jpg.
    """

    def __init__(self, tls=None):
        self.is_frozen = False
        self.level, self.size, self.jpeg = 100, (320, 180), None
        self.flowing, self._closed = threading.Event(), threading.Event()
        self.flowing.set()
        camera = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                if self.headers["Authorization"] != "Basic " + base64.b64encode(f"ann:{PASSWORD}".encode()).decode():
                    self.send_response(401)
                    self.send_header("WWW-Authenticate", 'Basic realm="camera"')
                    self.send_header("Content-Length", "0")
                    self.end_headers()
                    return
                if not self.path.startswith("/video"):
                    self.send_other()
                    return
                self.send_response(200)
                self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
                self.end_headers()
                try:
                    while not camera._closed.wait(0.02):
                        if camera.flowing.is_set():
                            frame = camera.jpeg or jpeg_of(camera.level, camera.size)
                            frame = with_noise(frame, not camera.is_frozen and int(time.monotonic()) % 2)
                            head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(frame)
                            self.wfile.write(head + frame + b"\r\n")
                except OSError:
                    return

            def send_other(self):
                page = b"<!DOCTYPE html><html><body><a href='/video'>Video</a></body></html>"
                kind, body = {"/": ("text/html", page), "/shot.jpg": ("image/jpeg", jpeg_of(90))}.get(
                    self.path, ("", b"")
                )
                self.send_response(200 if body else 404)
                self.send_header("Content-Type", kind)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.address = f"{'https' if tls else 'http'}://ann:{PASSWORD}@127.0.0.1:{self._server.server_port}/video"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()


class Script:
    """The test's end of a `ScriptedFollower`. They talk through files, being in different processes."""

    def __init__(self, folder):
        self._folder = Path(folder)

    def tell(self, word, text=""):
        (self._folder / f"{word}.part").write_text(text)
        (self._folder / f"{word}.part").replace(self._folder / word)

    def heard(self, word):
        path = self._folder / word
        return path.exists() and (path.read_text() or True)

    def take(self, word):
        if heard := self.heard(word):
            (self._folder / word).unlink()
        return heard


class ScriptedFollower:
    observation = None

    def __init__(self, calibration, corners_px, mat):
        self._script = Script(os.environ["SCRIPT_FOLDER"])
        self._script.tell("mat", f"{mat.length_mm:g}x{mat.width_mm:g}")
        self._script.tell("began", f"calibration={calibration is not None} corners={len(corners_px or ())}")

    def sync(self, game):
        self._script.tell("knows", str(game.event_count))

    def rewind(self):
        self._script.tell("rewound")

    def wants(self, time_s):
        return True

    def see(self, frame, time_s):
        script = self._script
        outputs = [Status("Watching", True, bool(script.heard("pending")), (Check("focus", True, "Sharp."),))]
        if script.heard("raise"):
            raise ZeroDivisionError
        if script.take("crash"):
            os._exit(9)
        if script.take("hang"):
            script.tell("hanging")
            threading.Event().wait()
        if script.take("calibrate"):
            outputs.append(calibration_for(frame.shape[1::-1]))
        if script.take("next"):
            outputs.append(NextGame())
        if wink := script.take("shot"):
            script.tell("looking")
            eventually(lambda: not script.heard("wait"))
            event = Shot(time_s=0, played_s=time_s, position=position_from_json(position(wink)))
            outputs.append(Seen(event, Picture(jpeg_of(50), Area(0, 0, 320, 180, 1.0))))
        return outputs


def calibration_for(size_px):
    homography = np.array([[0.15, 0, size_px[0] / 2], [0, -0.15, size_px[1] / 2], [0, 0, 1]])
    return Calibration(tuple(size_px), homography, (0.0, 0.0, 1500.0), Mat())
