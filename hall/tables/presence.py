"""What a running server knows of its tables and its database doesn't, left in a file for `winkeye publish`."""

import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from winkeye.hall.tables.server_time import server_time_s
from winkeye.hall.tables.table import Table

FILE_NAME = "presence-1.json"
PRESENCE_EVERY_S = 1.0
# A server that has left no word for this long has stopped.
GONE_AFTER_S = 10.0


@dataclass(frozen=True)
class Presence:
    game_id: int
    zero_s: float
    """The system's time when the game's was 0."""
    sees_mat: bool


_BY_TABLE = TypeAdapter(dict[int, Presence])


def note_presence(folder: Path, tables: Iterable[Table]) -> None:
    """If it can't be written, published tables only show as not live."""
    ahead_s, part = time.time() - server_time_s(), folder / f"{FILE_NAME}.part"
    noted = {}
    for table in tables:
        showing = table.display.showing
        noted[table.number] = Presence(showing.stored.id, round(showing.zero_s + ahead_s, 1), showing.sees_mat)
    with suppress(OSError):
        part.write_bytes(_BY_TABLE.dump_json(noted))
        part.replace(folder / FILE_NAME)


def read_presence(folder: Path) -> dict[int, Presence]:
    """By table. Empty if no server is running."""
    with suppress(OSError, ValidationError):
        if abs(time.time() - (folder / FILE_NAME).stat().st_mtime) < GONE_AFTER_S:
            return _BY_TABLE.validate_json((folder / FILE_NAME).read_bytes())
    return {}
