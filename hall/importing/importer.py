"""Files that are being imported. Each is read in turn, in a process that gives way to the live tables."""

import logging
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

import psutil

from winkeye.hall.importing.records import Arrival, add_game, is_records, records_in
from winkeye.hall.storage.games import summarise
from winkeye.hall.tables.hall import Hall
from winkeye.readings.results import result_of
from winkeye.recorder.processes import PIPE_BROKEN, Child, Pipe
from winkeye.recorder.workers import LOW_PRIORITY
from winkeye.rules.equipment import Mat
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.play.record import Record


class ImportStage(StrEnum):
    WAITING = "waiting"
    READING = "reading"
    DONE = "done"
    FAILED = "failed"


@dataclass
class Import:
    id: int
    name: str
    stage: ImportStage = ImportStage.WAITING
    share: float | None = None
    """How much has been read, from 0 to 1, if that is known."""
    games: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Importer:
    def __init__(self, hall: Hall) -> None:
        self.imports: dict[int, Import] = {}
        self._hall, self._lane, self._lock = hall, ThreadPoolExecutor(1, "imports"), threading.Lock()
        self._reader: tuple[int, Child] | None = None
        self._count = 0

    @property
    def is_busy(self) -> bool:
        return any(each.stage in (ImportStage.WAITING, ImportStage.READING) for each in self.imports.values())

    def add(self, path: Path, heading: Record, mat: Mat) -> Import:
        """The heading and mat are for a video. The file's folder is removed once it has been read."""
        with self._lock:
            self._count += 1
            job = Import(self._count, path.name)
            # Other threads read the dictionary, so it is replaced and never changed.
            self.imports = self.imports | {job.id: job}
        self._lane.submit(self._run, job, path, heading, mat)
        return job

    def drop(self, import_id: int) -> None:
        """Gives up one that is still being read. Games that have been added stay."""
        with self._lock:
            self.imports = {number: job for number, job in self.imports.items() if number != import_id}
            if self._reader and self._reader[0] == import_id:
                self._reader[1].kill()

    def close(self) -> None:
        for import_id in self.imports:
            self.drop(import_id)
        self._lane.shutdown()

    def _run(self, job: Import, path: Path, heading: Record, mat: Mat) -> None:
        stage = ImportStage.FAILED
        try:
            for arrival in self._read(job, path, heading, mat):
                if job.id in self.imports:
                    self._add(job, arrival)
            stage = ImportStage.DONE
        except WinkeyeError as error:
            job.notes.append(error.message)
        except PIPE_BROKEN:
            job.notes.append("Reading that file failed. Try again, and report any error that winkeye printed.")
        except Exception:  # The thread's outermost guard.
            logging.getLogger(__name__).exception("An import failed")
            job.notes.append("There was a fault in adding that. Report the error that winkeye printed.")
        shutil.rmtree(path.parent, ignore_errors=True)
        job.stage = stage

    def _read(self, job: Import, path: Path, heading: Record, mat: Mat) -> list[Arrival]:
        with self._lock:
            if job.id not in self.imports:
                return []
            self._reader = job.id, (child := Child(_read_file, path, heading, mat))
        try:
            job.stage = ImportStage.READING
            while isinstance(news := child.pipe.recv(), float):
                job.share = round(news, 3)
        finally:
            with self._lock:
                self._reader = None
            child.close()
        if isinstance(news, WinkeyeError):
            raise news
        arrivals, job.notes = news
        return list(arrivals)

    def _add(self, job: Import, arrival: Arrival) -> None:
        stored, is_new = add_game(self._hall, arrival)
        job.games.append(stored.id)
        if not is_new:
            job.notes.append(f"That is game {stored.id}, so it wasn't added again. To replace it, void it first.")
        elif not result_of(stored.game):
            job.notes.append(f"Game {stored.id} has no result yet. It will count once you give one on its page.")
        elif not summarise(stored).for_standings:
            job.notes.append(f"Game {stored.id} will count once you give both sides' names on its page.")
        elif summarise(stored).provisional:
            job.notes.append(f"Game {stored.id}'s result is provisional. Check it on its page.")


def _read_file(pipe: Pipe, path: Path, heading: Record, mat: Mat) -> None:
    with suppress(psutil.AccessDenied):
        psutil.Process().nice(LOW_PRIORITY)
    try:
        if is_records(path):
            pipe.send((records_in(path), []))
        else:
            # Only this process loads the follower.
            from winkeye.hall.importing.videos import games_in

            pipe.send(games_in(path, heading, mat, pipe.send))
    except WinkeyeError as error:
        pipe.send(error)
