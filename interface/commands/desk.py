"""`winkeye desk`, which is also what `winkeye` does by itself."""

import socket
import threading
import webbrowser
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

import typer
from filelock import FileLock

from winkeye.commands.hosting import Hosting, say
from winkeye.commands.options import DataOption, data_folder
from winkeye.rules.errors import WinkeyeError

# A phone that is a camera uses the ports just above the server's.
PORT_STEP, PORTS_TRIED = 10, 10


def desk(
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="0 takes any free port.", show_default="the last")
    ] = None,
    data: DataOption = None,
) -> None:
    """Start with the last settings, and open the desk in a browser. If winkeye is running, open its desk."""
    say("Starting winkeye…")
    from winkeye.api.serving.network import EVERY_ADDRESS, LOOPBACK, listen
    from winkeye.hall.desk.notes import LastSettings, Running

    folder = data_folder(data)
    with ExitStack() as starting:
        # An impatient second start waits here for the first. A folder that can't be used is explained later.
        with suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            starting.enter_context(FileLock(folder / "starting.lock", thread_local=False))
        if url := Running.url_of(folder):
            say(f"winkeye is running already. Its desk: {(link := _desk_link(url, folder))}")
            starting.close()
            webbrowser.open(link)
            return
        last = LastSettings.read(folder)
        host = EVERY_ADDRESS[0] if last.lan else LOOPBACK

        def when_ready(url: str) -> None:
            starting.close()
            say(f"The desk: {(link := _desk_link(url, folder))}\nLeave this window open while you play.")
            # Some browsers return only once they are closed.
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()

        with _listen_near(host, last.port) if port is None else listen(host, port) as listener:
            last.port = port or last.port
            Hosting(folder, host, listener, public_url=last.public_url).run(last, when_ready)


def _desk_link(url: str, folder: Path) -> str:
    from winkeye.api.serving.token import scorers_path, scorers_token

    return url + scorers_path(scorers_token(folder), "/desk")


def _listen_near(host: str, port: int) -> socket.socket:
    """Somebody who has double-clicked can't choose another port."""
    from winkeye.api.serving.network import listen

    for each in range(port, min(port + PORT_STEP * PORTS_TRIED, 65536), PORT_STEP):
        with suppress(WinkeyeError):
            return listen(host, each)
    return listen(host, 0)
