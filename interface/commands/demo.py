"""`winkeye demo`: a bundled video, followed as a live table."""

import signal
from importlib.resources import as_file, files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from winkeye.commands.serve import serve
from winkeye.console import out

VIDEO = files("winkeye") / "demo.mp4"


def demo(port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000) -> None:
    """Watch a short game being scored live. No camera is needed, and nothing is kept."""
    out.print("Table 1's camera is a rendered video of a game. Open a link to watch it being scored.", soft_wrap=True)
    # However it is stopped, the temporary folder is removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with as_file(VIDEO) as video, TemporaryDirectory(prefix="winkeye-demo-") as folder:
        serve(camera=[str(video)], port=port, data=Path(folder))
