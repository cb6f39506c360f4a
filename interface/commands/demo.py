"""`winkeye demo`: a bundled video, followed as a live table."""

import signal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from winkeye.commands.hosting import VIDEO, Hosting
from winkeye.console import out


def demo(port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000) -> None:
    """Watch a short game being scored live. No camera is needed, and nothing is kept."""
    from winkeye.api.serving.network import LOOPBACK, listen
    from winkeye.recorder.cameras.addresses import parse_source

    out.print("Table 1's camera is a rendered video of a game. Open a link to watch it being scored.", soft_wrap=True)
    # However it is stopped, the temporary folder is removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with TemporaryDirectory(prefix="winkeye-demo-") as folder, listen(LOOPBACK, port) as listener:
        Hosting(Path(folder), LOOPBACK, listener, [parse_source(str(VIDEO))]).run()
