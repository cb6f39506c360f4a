"""Options that several commands take."""

from typing import Annotated

import typer

MatOption = Annotated[
    str | None, typer.Option(metavar="WxH", help="The mat's size in millimetres, if it isn't 1828.8x914.4.")
]
