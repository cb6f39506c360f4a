"""The `winkeye` command."""

from collections.abc import Callable

import typer

from winkeye.commands.backup import backup
from winkeye.commands.calibrate import calibrate
from winkeye.commands.cameras import cameras
from winkeye.commands.demo import demo
from winkeye.commands.desk import desk
from winkeye.commands.publish import publish
from winkeye.commands.record import record
from winkeye.commands.replay import replay
from winkeye.commands.score import score
from winkeye.commands.serve import serve
from winkeye.console import reporting_errors, use_utf8

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.callback(invoke_without_command=True)
def begin(context: typer.Context) -> None:
    """A camera scorer for tournament tiddlywinks. With no command, it opens the desk."""
    use_utf8()
    if context.invoked_subcommand is None:
        reporting_errors(desk)()


COMMANDS: tuple[Callable[..., None], ...] = (
    desk,
    demo,
    score,
    serve,
    cameras,
    calibrate,
    record,
    replay,
    backup,
    publish,
)
for command in COMMANDS:
    app.command()(reporting_errors(command))
