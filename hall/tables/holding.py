"""Changing games and tournaments from outside the tables."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from winkeye.hall.tables.hall import Hall
from winkeye.hall.tables.intents import Intent


@contextmanager
def holding_tables(hall: Hall) -> Iterator[None]:
    """Always in order of number, and before the database, so that no two threads wait for each other."""
    with ExitStack() as held:
        for table in hall.all_tables.values():
            held.enter_context(table.held())
        yield


@contextmanager
def writing(hall: Hall, intent: Intent) -> Iterator[bool]:
    """One transaction, while the tables stand still. It gives False for a write that is saved already."""
    with holding_tables(hall), hall.log.transaction():
        if is_new := not intent.is_saved(hall.log):
            intent.note(hall.log)
        yield is_new
