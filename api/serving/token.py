"""The scorer's token."""

import os
import secrets
from pathlib import Path
from urllib.parse import quote

from winkeye.rules.errors import WinkeyeError


def scorers_token(folder: Path) -> str:
    """`WINKEYE_TOKEN`, or else one that is made once and kept in the data folder."""
    if token := os.environ.get("WINKEYE_TOKEN", "").strip():
        return token
    path = folder / "token"
    try:
        path.touch(mode=0o600)
        if not (token := path.read_text("utf-8-sig", errors="replace").strip()):
            path.write_text(token := secrets.token_urlsafe(18), "utf-8")
    except OSError as error:
        message = f"The token can't be kept in {path}: {error.strerror}. Put that right, or set WINKEYE_TOKEN."
        raise WinkeyeError("bad_data", message) from None
    return token


def scorers_path(token: str, page: str = "/scorer") -> str:
    return f"{page}?token={quote(token, safe='')}"
