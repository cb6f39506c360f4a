"""`winkeye backup`."""

from pathlib import Path
from typing import Annotated

import typer

from winkeye import console
from winkeye.commands.options import DataOption, data_folder


def backup(
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to save the copy.")], data: DataOption = None
) -> None:
    """Save every game in one file, whether the server is running or not."""
    from winkeye.hall.storage.backups import back_up

    games = back_up(data_folder(data), out)
    console.out.print(f"Saved {out}, with {games} game{'' if games == 1 else 's'}.", soft_wrap=True)
