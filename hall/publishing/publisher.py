"""Bringing a published site up to date, once or for as long as it is left running."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from filelock import Timeout
from pydantic_core import to_json

from winkeye.hall.players.figures import ShotTaken
from winkeye.hall.players.records import ShotBook
from winkeye.hall.publishing import contents
from winkeye.hall.publishing.folder import Folder
from winkeye.hall.publishing.sweeping import lock_for, note_pictures_in
from winkeye.hall.storage.archive import Archive
from winkeye.hall.storage.games import StoredGame, Summary
from winkeye.hall.tables.presence import Presence, read_presence
from winkeye.hall.tournaments.programme import Programme
from winkeye.rules.errors import WinkeyeError

LOOK_EVERY_S = 0.2
# A watched site's tables are written this often even if nothing happens, so that pages can tell when it has stopped.
STAMP_EVERY_S = 20
# The desk holds a folder for a moment while it takes withdrawn pictures out.
SWEEP_WAIT_S = 0.5

Pages = Callable[[], contents.Files]
"""Gives the files that are the same on every site, each after those that it loads."""


def publish(data: Path, out: Path, pages: Pages, pictures: bool = False) -> int:
    """Returns the number of games."""
    with _publisher(data, out, pages, pictures) as publisher:
        publisher.update(watching=False)
        return publisher.games


def keep_published(
    data: Path, out: Path, pages: Pages, pictures: bool = False, tell: Callable[[str], object] = print
) -> NoReturn:
    """A failure after the first time is told once, and tried again. Ctrl-C leaves the tables marked as not live."""
    with _publisher(data, out, pages, pictures) as publisher:
        publisher.update(watching=True)
        trouble = None
        try:
            tell(f"Published to {out}, and keeping it up to date.")
            while True:
                time.sleep(LOOK_EVERY_S)
                try:
                    publisher.update(watching=True)
                except WinkeyeError as error:
                    if error.message != trouble:
                        tell(f"{error.message} Trying again.")
                    trouble = error.message
                else:
                    if trouble:
                        tell("The site is up to date again.")
                    trouble = None
        finally:
            with suppress(WinkeyeError):
                publisher.update(watching=False)


class Publisher:
    """It remembers what it has written, so that a shot costs the work of one game."""

    def __init__(self, data: Path, folder: Folder, pages: Pages, pictures: bool) -> None:
        self._data, self._folder, self._pictures = data, folder, pictures
        self._book = ShotBook()
        self._pages = pages()
        if (folder.path / "404.html").exists():  # It may be the host's own.
            self._pages.pop("404.html", None)
        self._written: dict[int, tuple[Summary, list[str]]] = {}
        self._damaged: set[int] = set()
        self._present: dict[int, StoredGame] = {}
        self._results: tuple[object, contents.Files] = None, {}
        self._wanted: set[str] = set()
        self._fingerprint: int | None = None
        self._tables_basis: object = None
        self.games = 0

    def update(self, watching: bool) -> None:
        """A file is written before any that leads a page to it."""
        with _writing(self._folder.path), closing(Archive(self._data)) as archive:
            if (fingerprint := archive.fingerprint()) == self._fingerprint:
                self._put_tables(archive, watching)
                return
            summaries, present = archive.summaries(), set(archive.present_games().values())
            self._present = {game_id: each for game_id, each in self._present.items() if game_id in present}
            names = {name for each in summaries for name in self._put_game(archive, each, each.id in present)}
            self._tables_basis = None
            for game_id in present.difference(each.id for each in summaries):
                names.update(self._put_game(archive, archive.log.summary_from_rows(game_id), True))
            files = contents.list_files(archive, summaries) | self._result_files(archive, summaries)
            self._folder.put(files)
            names.update(files, self._put_tables(archive, watching), self._pages)
            self._folder.put(self._pages)
            self._folder.keep_only(names, thoroughly=self._fingerprint is None)
            self._written = {game_id: each for game_id, each in self._written.items() if each[1][0] in names}
            self._wanted, self._fingerprint, self.games = names, fingerprint, len(summaries)

    def _put_game(self, archive: Archive, summary: Summary, is_present: bool) -> list[str]:
        was, names = self._written.get(summary.id, (None, []))
        if was != summary or (is_present and summary.id not in self._present):
            stored, lost = archive.log.what_is_left(summary.id)
            self._damaged.discard(summary.id)
            if archive.log.is_new_damage(summary.id, lost):
                self._damaged.add(summary.id)
            elif summary.for_standings:
                self._book.note(stored)
            files = contents.game_files(archive, stored, summary if summary.id in self._damaged else None)
            self._folder.put(files)
            self._written[summary.id] = summary, (names := list(files))
            if is_present:
                self._present[summary.id] = stored
        events, folder = self._pictured(archive, summary.id), f"api/games/{summary.id}/real-mat"
        pictures = {f"{folder}/{event}.jpg": event for event in events}
        for name, event in pictures.items():
            if name not in self._wanted:
                self._folder.put({name: archive.log.mat_pictures.jpeg(summary.id, event)})
        self._folder.put({f"{folder}.json": to_json(events)})
        return [*names, *pictures, f"{folder}.json"]

    def _pictured(self, archive: Archive, game_id: int) -> list[int]:
        return archive.log.mat_pictures.shown(game_id) if self._pictures else []

    def _result_files(self, archive: Archive, summaries: Sequence[Summary]) -> contents.Files:
        def shots_of(summary: Summary) -> Sequence[ShotTaken]:
            return () if summary.id in self._damaged else self._book.shots(summary, archive.log.load)

        basis = [each if each.over else replace(each, revision=0, shots=0) for each in summaries], archive.plans()
        if basis != self._results[0]:
            self._results = basis, contents.result_files(archive, summaries, shots_of)
        return self._results[1]

    def _put_tables(self, archive: Archive, watching: bool) -> list[str]:
        presence: Mapping[int, Presence] = read_presence(self._data) if watching else {}
        stamp_s = time.time() // STAMP_EVERY_S * STAMP_EVERY_S if watching else None
        if (presence, stamp_s) == self._tables_basis:
            return []
        programme, states = Programme(archive.log, archive.tournaments), {}
        for number, game_id in archive.present_games().items():
            stored, pictured = self._present[game_id], self._pictured(archive, game_id)
            states[number] = contents.table_state(stored, programme.billing(stored), pictured, presence.get(number))
        self._folder.put(files := contents.table_files(states, stamp_s))
        self._tables_basis = presence, stamp_s
        return list(files)


@contextmanager
def _publisher(data: Path, out: Path, pages: Pages, pictures: bool) -> Iterator[Publisher]:
    Archive(data).close()
    with _writing(out):
        folder = Folder(out, data)
        if pictures:
            note_pictures_in(data, out)
        lock = lock_for(data, out)
        try:
            lock.acquire(timeout=SWEEP_WAIT_S)
        except Timeout:
            message = f"Another winkeye is publishing to {out}. Leave it to that one, or stop it first."
            raise WinkeyeError("data_in_use", message) from None
    try:
        yield Publisher(data, folder, pages, pictures)
    finally:
        lock.release()


@contextmanager
def _writing(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = "Check that it is a folder that you may write to, and that its disk has room."
        message = f"The site can't be saved in {out}: {error.strerror}. {remedy}"
        raise WinkeyeError("cannot_write", message) from None
