"""All that the desk looks after while a hall is open."""

import shutil
import time
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

from winkeye.hall.desk.awake import Activity, Vigil
from winkeye.hall.desk.notes import LastSettings, Publishing
from winkeye.hall.desk.publishing import PublishingProcess
from winkeye.hall.desk.sweeper import Sweeper
from winkeye.hall.importing.importer import Importer
from winkeye.hall.publishing.publisher import Pages
from winkeye.hall.publishing.sweeping import note_pictures_in
from winkeye.hall.storage.backups import back_up, back_up_before_restoring
from winkeye.hall.storage.restoring import restore
from winkeye.hall.tables.hall import Hall
from winkeye.hall.tables.time_calls import running_time
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.play.events import Resume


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
        if last.publishing and last.publishing.pictures:
            # A folder that 0.2 published to is known only from the settings.
            with suppress(OSError):
                note_pictures_in(self.folder, Path(last.publishing.folder))
        self.sweeper = Sweeper(lambda: self.hall)
        if last.publishing and last.publishing.watch:
            self.publisher.start(last.publishing)

    def close(self) -> None:
        for close in (self.publisher.stop, self.importer.close, self.vigil.close, self.sweeper.close):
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

    def restore(self, ready: Path) -> None:
        """What is most likely to fail is done first, while play goes on."""
        if self.importer.is_busy:
            raise WinkeyeError("import_running", "A file is being imported. Wait for it or cancel it, then restore.")
        log, was_watching = self.hall.log, self.publisher.news[0] in ("working", "watching")
        changes = log.changes.copy()
        try:
            before = back_up_before_restoring(self.folder)
        except WinkeyeError as error:
            message = f"Nothing has changed, since what is here must be backed up first. {error.message}"
            raise WinkeyeError("storage_failed", message) from None
        were_running = [number for number, table in self.hall.tables.items() if running_time(table)]
        try:
            for close in (self.publisher.stop, self.importer.close, self.hall.close):
                close()
            if log.changes != changes:
                back_up(self.folder, before)
            restore(self.folder, ready)
            were_running = []
        finally:
            self.hall = Hall(self.folder)
            self.importer = Importer(self.hall)
            for number in were_running:
                with suppress(WinkeyeError):
                    self.hall.tables[number].edit(lambda _, now_s: [Resume(time_s=now_s)])
            if was_watching and self.last.publishing:
                self.publisher.start(self.last.publishing)
        games = self.hall.log.count()
        self.restored = (
            f"At {time.strftime('%H:%M')} a backup with {games} game{'' if games == 1 else 's'} was restored. "
            f"To undo that, restore {before.name}."
        )

    def notices(self) -> list[str]:
        return [*self.hall.notices(), *self.sweeper.notices.values()]


def no_room(error: OSError) -> WinkeyeError:
    return WinkeyeError("storage_failed", f"The file can't be kept: {error.strerror}. Free some space on the laptop.")
