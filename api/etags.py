"""ETags, which are versions in quotes."""

import re
from typing import Annotated

from fastapi import Depends, Header, Request, Response

from winkeye.recorder.tables.server_time import server_time_s


async def _if_match(
    if_match: Annotated[str | None, Header(description="The ETag that the edit was made against.")] = None,
) -> frozenset[int] | None:
    if if_match is None or if_match.strip() == "*":
        return None
    return frozenset(int(tag) for tag in _tags(if_match) if re.fullmatch("[0-9]{1,18}", tag))


IfMatch = Annotated[frozenset[int] | None, Depends(_if_match)]


def tagged_json(request: Request, body: bytes, version: int) -> Response:
    """A 304 for a reader who has this version already."""
    headers = {"ETag": f'"{version}"', "Server-Time": f"{server_time_s():.3f}"}
    if request.method == "GET" and {str(version), "*"} & _tags(request.headers.get("if-none-match", "")):
        return Response(status_code=304, headers=headers)
    return Response(body, headers=headers, media_type="application/json")


def _tags(header: str) -> set[str]:
    """A proxy that compresses a reply marks its ETag as weak."""
    return {tag.strip().removeprefix("W/").strip('"') for tag in header.split(",")}
