"""Saved positions and records."""

import json
from pathlib import Path

from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.position_json import position_from_json
from winkeye.rules.formats.record_json import record_from_json
from winkeye.rules.play.record import Record
from winkeye.rules.position import Position


def read_json(path: str | Path, code: str) -> object:
    """What a JSON file holds. Any failure is a `WinkeyeError` with the given code."""
    try:
        return json.loads(Path(path).read_bytes())
    except OSError as error:
        problem = f"can't be opened: {error.strerror}. Check the name."
    except json.JSONDecodeError as error:
        problem = f"is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}. Correct it there."
        if error.msg == "Extra data":
            problem += " A file holds one game or position, so save each in a file of its own."
    except UnicodeDecodeError:
        problem = "is not JSON text. Save it as UTF-8."
    except RecursionError:
        problem = "is nested too deeply to read. Check that it is the right file."
    except ValueError:
        problem = "holds a number too long to read. Shorten it."
    raise WinkeyeError(code, f"{path} {problem}")


def read_position(path: str | Path, any_set: bool = False) -> Position:
    """A saved position or reading.

    >>> position = winkeye.read_position("position.json")
    """
    return position_from_json(read_json(path, "bad_position"), any_set)


def read_record(path: str | Path) -> Record:
    """A saved game, ready for `replay`.

    >>> game = winkeye.replay(winkeye.read_record("game.json"))
    """
    return record_from_json(read_json(path, "bad_record"))
