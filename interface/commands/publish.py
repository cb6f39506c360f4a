"""`winkeye publish`."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from winkeye import console
from winkeye.commands.options import DataOption, data_folder


def publish(
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="A new folder, or one that was published to before.")],
    data: DataOption = None,
    pictures: Annotated[
        bool, typer.Option("--pictures", help="Add the pictures of the mat that spectators may see. Hands may show.")
    ] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Keep it up to date, live tables too, until Ctrl-C.")] = False,
) -> None:
    """Make a site of the tournaments, players and replays, for any web host."""
    from winkeye.api.published_pages import page_files
    from winkeye.hall.publishing import publisher

    say = partial(console.out.print, soft_wrap=True)
    if watch:
        with suppress(KeyboardInterrupt):
            publisher.keep_published(data_folder(data), out, page_files, pictures, say)
    else:
        games = publisher.publish(data_folder(data), out, page_files, pictures)
        say(f"Published {games} game{'' if games == 1 else 's'} to {out}. Copy that folder to any web host.")
