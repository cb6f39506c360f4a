"""Whether the launchers' copy of winkeye is that of this folder: `python stamp.py check`, or `write` once it is.

Without it, a folder that has been upgraded in place would go on starting the older winkeye. `python` asks only
whether this Python will do, since an older launcher took whichever it found.
"""

import hashlib
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent
STAMP = Path(sys.prefix) / "winkeye-stamp"
IS_FIT = sys.maxsize > 2**32 and "WindowsApps" not in sys.base_prefix


def fingerprint() -> str:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    layers = project["tool"]["setuptools"]["package-dir"].values()
    sources = [path for layer in layers for path in (ROOT / layer).rglob("[!.]*.*") if path.suffix != ".pyc"]
    digest = hashlib.sha256()
    for path in sorted([ROOT / "pyproject.toml", ROOT / "constraints.txt", *sources]):
        digest.update(path.relative_to(ROOT).as_posix().encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()


if sys.argv[1] == "write":
    STAMP.write_text(fingerprint())
elif sys.argv[1] == "python":
    sys.exit(not IS_FIT)
else:
    sys.exit(not (IS_FIT and STAMP.exists() and STAMP.read_text() == fingerprint()))
