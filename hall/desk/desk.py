"""All that the desk looks after while a hall is open."""

import shutil
import time
from pathlib import Path
from tempfile import mkdtemp

from winkeye.hall.desk.awake import Activity, Vigil
from winkeye.hall.desk.notes import LastSettings, Publishing
from winkeye.hall.desk.publishing import PublishingProcess
from winkeye.hall.importing.importer import Importer
from winkeye.hall.publishing.publisher import Pages
from winkeye.hall.storage.restoring import restore
from winkeye.hall.tables.hall import Hall
from winkeye.rules.errors import WinkeyeError


class Desk:
    """Restoring a backup puts another `hall` in the first one's place."""

    def __init__(self, hall: Hall, last: LastSettings, pages: Pages) -> None:
        self.hall, self.folder, self.last = hall, hall.database.folder, last
        self.restored: str | None = None
        self.scratch = self.folder / "scratch"
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.importer, self.publisher = Importer(hall), PublishingProcess(self.folder, pages)
        activity = Activity()
        self.vigil = Vigil(lambda: activity.has_play(self.hall) or self.importer.is_busy)
        if last.publishing and last.publishing.watch:
            self.publisher.start(last.publishing)

    def close(self) -> None:
        for close in (self.publisher.stop, self.importer.close, self.vigil.close):
            close()
        shutil.rmtree(self.scratch, ignore_errors=True)

    def new_folder(self) -> Path:
        """For a file on its way in or out. The system's own may be in memory, and too small for a video."""
        try:
            self.scratch.mkdir(exist_ok=True)
            return Path(mkdtemp(dir=self.scratch))
        except OSError as error:
            raise no_room(error) from None

    def publish(self, asked: Publishing) -> None:
        self.publisher.start(asked)
        self.last.publishing = asked
        self.last.save(self.folder)

    def stop_publishing(self) -> None:
        self.publisher.stop()
        if self.last.publishing:
            self.last.publishing.watch = False
            self.last.save(self.folder)

    def restore(self, ready: Path, games: int) -> None:
        """If the backup can't be put in place, the old hall opens again."""
        was_watching = self.publisher.news[0] in ("working", "watching")
        try:
            for close in (self.publisher.stop, self.importer.close, self.hall.close):
                close()
            before = restore(self.folder, ready)
        finally:
            self.hall = Hall(self.folder)
            self.importer = Importer(self.hall)
            if was_watching and self.last.publishing:
                self.publisher.start(self.last.publishing)
        self.restored = (
            f"At {time.strftime('%H:%M')} a backup with {games} game{'' if games == 1 else 's'} was restored. "
            f"To undo that, restore {before.name}."
        )


def no_room(error: OSError) -> WinkeyeError:
    return WinkeyeError("storage_failed", f"The file can't be kept: {error.strerror}. Free some space on the laptop.")
