"""Options that several commands take."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from platformdirs import user_data_path

from winkeye.console import out
from winkeye.rules.errors import WinkeyeError

MatOption = Annotated[
    str | None, typer.Option(metavar="WxH", help="The mat's size in millimetres, if it isn't 1828.8x914.4.")
]
DataOption = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Where games are kept.", show_default="your data folder")
]


def data_folder(given: Path | None) -> Path:
    folder = given or user_data_path("winkeye", appauthor=False)
    if given or not (folder.parent / "Packages").is_dir():
        return folder
    if "WindowsApps" in sys.base_prefix:
        # Whatever this Python writes there, Windows puts in its private folder.
        raise WinkeyeError(
            "bad_data",
            "This is the Microsoft Store's Python, whose games Windows deletes with it. Start winkeye with "
            "start-windows.bat, or install it with uv's --managed-python. Either brings your games across.",
        )
    from winkeye.hall.storage.store_python import bring_across, private_folders

    for private in private_folders(folder):
        if done := bring_across(private, folder):
            out.print(done, soft_wrap=True)
    return folder
