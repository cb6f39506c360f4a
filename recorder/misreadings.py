"""A report of how some pictures were read, as one ZIP file."""

import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import asdict
from importlib.metadata import version

from winkeye.rules.equipment import Mat

FORMAT = 1


def report_of(pictures: Mapping[str, bytes], documents: Mapping[str, object], mat: Mat) -> bytes:
    about = {"format": FORMAT, "winkeye": version("winkeye"), "mat": asdict(mat)}
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, picture in pictures.items():
            archive.writestr(name, picture)
        for name, document in {**documents, "about.json": about}.items():
            archive.writestr(name, json.dumps(document, indent=1), zipfile.ZIP_DEFLATED)
    return out.getvalue()
