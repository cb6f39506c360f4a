"""The headers in which a write says what it was meant for."""

import hashlib
import json
import re
from dataclasses import replace
from typing import Annotated

from fastapi import Depends, Header, Request

from winkeye.api.access import Refusal
from winkeye.api.bodies import JsonBody
from winkeye.api.replies import tags
from winkeye.hall.tables.intents import Intent
from winkeye.rules.formats.fields import LONGEST_TEXT


async def _intent(
    request: Request,
    refusal: Refusal,
    if_match: Annotated[str | None, Header(description="The ETag that the edit was made against.")] = None,
    winkeye_game: Annotated[int | None, Header(description="The id of the game that it is meant for.")] = None,
    idempotency_key: Annotated[
        str | None, Header(max_length=LONGEST_TEXT, description="A write that is sent again with this is saved once.")
    ] = None,
) -> Intent:
    versions = None
    if if_match is not None and if_match.strip() != "*":
        versions = frozenset(int(tag) for tag in tags(if_match) if re.fullmatch("[0-9]{1,18}", tag))
    asked = _digest(request.method, request.scope["path"], request.query_params.multi_items())
    return Intent(versions, winkeye_game, idempotency_key or None, asked, by_link=refusal is not None)


WriteIntent = Annotated[Intent, Depends(_intent)]


async def _intent_of_json(intent: WriteIntent, body: JsonBody) -> Intent:
    return replace(intent, request=_digest(intent.request, body))


JsonWriteIntent = Annotated[Intent, Depends(_intent_of_json)]
"""For a route with a JSON body, which a repeat must have too."""


def _digest(*parts: object) -> str:
    try:
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]
    except RecursionError:  # It is about to be refused.
        return ""
