"""The demo, beside the real tables. It has its own hall and port, so nothing of it reaches the standings."""

import shutil
import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

from starlette.types import ASGIApp

from winkeye.api.desk.reach import Reach
from winkeye.api.serving import network
from winkeye.api.serving.server import Server
from winkeye.api.site import Settings
from winkeye.hall.tables.hall import Hall
from winkeye.recorder.cameras.addresses import parse_source
from winkeye.rules.errors import WinkeyeError


class Demo:
    def __init__(self, video: Path, folder: Path, create_app: Callable[[Hall, Settings], ASGIApp]) -> None:
        self.port: int | None = None
        self._last_port = 0
        self._video, self._folder, self._create_app = video, folder, create_app
        self._playing, self._lock = ExitStack(), threading.RLock()

    def play(self, reach: Reach, token: str) -> None:
        """From the beginning, on the port that it had before, so that its spectators stay with it."""
        with self._lock, ExitStack() as playing:
            self.stop()
            playing.callback(shutil.rmtree, self._folder, ignore_errors=True)
            listener = playing.enter_context(self._listener(reach.host))
            hall = playing.enter_context(closing(Hall(self._folder, [parse_source(str(self._video))])))
            port = self._last_port = listener.getsockname()[1]
            url = network.urls(reach.host, port, reach.addresses)[0]
            server = Server(self._create_app(hall, Settings(token, url, is_demo=True, desk_port=reach.port)))
            thread = threading.Thread(target=server.run, args=([listener],), name="demo", daemon=True)
            thread.start()
            playing.callback(thread.join)
            playing.callback(server.stop)
            self.port, self._playing = port, playing.pop_all()

    def stop(self) -> None:
        with self._lock:
            self.port = None
            self._playing.close()

    def _listener(self, host: str) -> socket.socket:
        try:
            return network.listen(host, self._last_port)
        except WinkeyeError:
            return network.listen(host, 0)
