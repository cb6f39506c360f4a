"""Reading requests within the limits. Routes read their own bodies, and only once access has been checked."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, TypeVar

from fastapi import Depends, Request
from pydantic import BaseModel, ValidationError
from starlette.types import Message

from winkeye.api import limits
from winkeye.api.errors import bad_request
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.fields import DEEPEST_NESTING

Model = TypeVar("Model", bound=BaseModel)


@asynccontextmanager
async def within_limits(
    request: Request, most_bytes: int, too_large: str, longest_s: float | None = None
) -> AsyncIterator[Request]:
    """The request, with a body that can't be longer or slower than is allowed."""
    if float(request.headers.get("content-length", 0)) > most_bytes:
        raise WinkeyeError("too_large", too_large)
    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        if received > most_bytes:
            raise WinkeyeError("too_large", too_large)
        return message

    try:
        async with asyncio.timeout(longest_s or limits.LONGEST_BODY_S):
            yield Request(request.scope, receive)
    except TimeoutError:
        raise WinkeyeError("too_slow", "That took too long to arrive. Send it again with a better signal.") from None


async def json_body(request: Request) -> object:
    too_large = f"The JSON is over {limits.MOST_JSON_BYTES // 1024} KB. Send one position or event at a time."
    async with within_limits(request, limits.MOST_JSON_BYTES, too_large) as limited:
        return parsed_json(await limited.body(), "The body")


JsonBody = Annotated[object, Depends(json_body)]


def parsed_json(text: str | bytes, subject: str) -> object:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        problem = f"is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}. Correct it there."
    except RecursionError:
        problem = f"is nested more than {DEEPEST_NESTING} deep. Flatten it."
    except ValueError:
        problem = "is not JSON in UTF-8, or holds a number too long to read. Send plain JSON."
    raise WinkeyeError("bad_json", f"{subject} {problem}")


def validated(model: type[Model], data: object) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise bad_request(error.errors()) from None
