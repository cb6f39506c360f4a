"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer
from platformdirs import user_data_path

MatOption = Annotated[
    str | None, typer.Option(metavar="WxH", help="The mat's size in millimetres, if it isn't 1828.8x914.4.")
]
DataOption = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Where games are kept.", show_default="your data folder")
]


def data_folder(given: Path | None) -> Path:
    return given or user_data_path("winkeye", appauthor=False)
