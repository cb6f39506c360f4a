"""What every command prints with. Users' text is never read as markup."""

import functools
import io
import json
import sys
from collections.abc import Callable
from typing import ParamSpec

import typer
from rich.console import Console

from winkeye.rules.errors import WinkeyeError

P = ParamSpec("P")

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)


def use_utf8() -> None:
    """Windows gives files and pipes its old code page, which has no ⅔. A terminal keeps its own encoding."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")


def print_json(value: object) -> None:
    """One line of ASCII, which survives any console's code page."""
    print(json.dumps(value), flush=True)


def report(error: WinkeyeError) -> None:
    err.print(error.message, style="red", soft_wrap=True)


def reporting_errors(command: Callable[P, None]) -> Callable[P, None]:
    """Bad input ends a command with its message and status 1, and no traceback."""

    @functools.wraps(command)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            command(*args, **kwargs)
        except WinkeyeError as error:
            report(error)
            raise typer.Exit(1) from None

    return run
