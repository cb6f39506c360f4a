"""Files that are being imported. Each is read in turn, in a process that gives way to the live tables."""

import logging
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from winkeye.hall.importing.adding import add_game
from winkeye.hall.importing.arrival import Arrival
from winkeye.hall.importing.reading import read_file
from winkeye.hall.tables.hall import Hall
from winkeye.recorder.processes import PIPE_BROKEN, Child
from winkeye.recorder.workers import LOW_PRIORITY
from winkeye.rules.equipment import Mat
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.play.record import Record

# Python's locks aren't fair, so without a pause a table's write could wait behind game after game.
GIVE_WAY_S = 0.005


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
            self._import(job, path, heading, mat)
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

    def _import(self, job: Import, path: Path, heading: Record, mat: Mat) -> None:
        with self._lock:
            if job.id not in self.imports:
                return
            self._reader = job.id, (child := Child(read_file, path, heading, mat, LOW_PRIORITY))
        try:
            job.stage = ImportStage.READING
            while not isinstance(news := child.pipe.recv(), list):
                if isinstance(news, WinkeyeError):
                    raise news
                if isinstance(news, float):
                    job.share = round(news, 3)
                else:
                    self._add(job, news)
            job.notes[:0] = news
        finally:
            with self._lock:
                self._reader = None
            child.close()

    def _add(self, job: Import, arrival: Arrival) -> None:
        # It must be there before its games are listed.
        self._hall.imports_table()
        game_id, notes = add_game(self._hall, arrival)
        job.games.append(game_id)
        job.notes += notes
        time.sleep(GIVE_WAY_S)
