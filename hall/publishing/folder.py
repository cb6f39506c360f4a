"""The folder that a site is published to, in which a file is only ever replaced whole."""

import os
import time
from collections.abc import Collection, Mapping
from pathlib import Path

from winkeye.rules.errors import WinkeyeError

MARK = "winkeye-site.json"
_MARKED = b'{"format": 1}\n'
# Nothing else is ever removed, so a host's own files can lie beside these.
_OURS = ("api", "static")


class Folder:
    def __init__(self, path: Path, data: Path) -> None:
        if data.resolve().is_relative_to(path.resolve()):
            message = f"{path} holds the data folder, whose token and passwords must stay private. Choose another."
            raise WinkeyeError("cannot_write", message)
        if path.resolve().is_relative_to(data.resolve()):
            message = f"{path} is inside the data folder, where winkeye clears its own files away. Choose another."
            raise WinkeyeError("cannot_write", message)
        self.path = path
        self._digests: dict[str, int] = {}
        path.mkdir(parents=True, exist_ok=True)
        if not (path / MARK).exists() and any(not each.name.startswith(".") for each in path.iterdir()):
            message = f"{path} has other files in it. Choose a new or empty folder, or one that winkeye published to."
            raise WinkeyeError("cannot_write", message)
        self.put({MARK: _MARKED})

    def put(self, files: Mapping[str, bytes]) -> None:
        """In order. One that is as it was is left alone, so that nothing uploads it again."""
        for name, content in files.items():
            if self._digests.get(name) != hash(content):
                path = self.path / name
                if not (path.is_file() and path.read_bytes() == content):
                    _replace(path, content)
                self._digests[name] = hash(content)

    def keep_only(self, names: Collection[str], thoroughly: bool) -> None:
        """Removes what has been put and is no longer wanted, and `thoroughly` what earlier runs left too."""
        found = [path for top in _OURS for path in (self.path / top).rglob("*") if path.is_file()] if thoroughly else []
        for name in {*self._digests, *(path.relative_to(self.path).as_posix() for path in found)} - {MARK, *names}:
            (self.path / name).unlink(missing_ok=True)
            self._digests.pop(name, None)


def _replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_name(f".{path.name}.part")
    part.write_bytes(content)
    # Web servers and rsync tell versions apart by their time, to the second.
    if path.exists() and (next_s := int(path.stat().st_mtime) + 1) > time.time():
        os.utime(part, (next_s, next_s))
    part.replace(path)
