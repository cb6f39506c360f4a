"""The `winkeye` command."""

from collections.abc import Callable

import typer

from winkeye.commands.backup import backup
from winkeye.commands.calibrate import calibrate
from winkeye.commands.cameras import cameras
from winkeye.commands.demo import demo
from winkeye.commands.record import record
from winkeye.commands.replay import replay
from winkeye.commands.score import score
from winkeye.commands.serve import serve
from winkeye.console import reporting_errors, use_utf8

app = typer.Typer(
    help="A camera scorer for tournament tiddlywinks.",
    callback=use_utf8,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

COMMANDS: tuple[Callable[..., None], ...] = (demo, score, serve, cameras, calibrate, record, replay, backup)
for command in COMMANDS:
    app.command()(reporting_errors(command))
