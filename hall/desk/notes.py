"""What one start leaves in the data folder for the next: its settings, and while it runs, where it is."""

from contextlib import suppress
from pathlib import Path
from typing import ClassVar, Literal, Self

from filelock import BaseFileLock, FileLock, Timeout
from pydantic import BaseModel, Field, ValidationError


class Note(BaseModel):
    """One that can't be saved or read is done without."""

    FILE_NAME: ClassVar[str]
    format: Literal[1] = 1

    @classmethod
    def read(cls, folder: Path) -> Self:
        with suppress(OSError, ValidationError):
            return cls.model_validate_json((folder / cls.FILE_NAME).read_bytes())
        return cls()

    def save(self, folder: Path) -> None:
        with suppress(OSError):
            (part := folder / f"{self.FILE_NAME}.part").write_text(self.model_dump_json(indent=2), "utf-8")
            part.replace(folder / self.FILE_NAME)


class Publishing(BaseModel):
    folder: str = Field(min_length=1, max_length=1000, description="A whole path on the server's computer.")
    pictures: bool = False
    watch: bool = Field(default=False, description="Whether the folder is kept up to date.")


class LastSettings(Note):
    FILE_NAME = "settings.json"
    port: int = Field(default=8000, ge=1, le=65535)
    lan: bool = False
    public_url: str | None = None
    hall_address: str | None = None
    publishing: Publishing | None = None


class Running(Note):
    FILE_NAME = "running.json"
    url: str = ""

    @staticmethod
    def lock(folder: Path) -> BaseFileLock:
        """A server holds it throughout. The database's own is let go while a backup is restored."""
        return FileLock(folder / "running.lock")

    @classmethod
    def url_of(cls, folder: Path) -> str | None:
        """A crash leaves the note behind, and by then its port may be another program's."""
        try:
            with cls.lock(folder).acquire(timeout=0):
                return None
        except OSError as error:
            return cls.read(folder).url if isinstance(error, Timeout) else None
