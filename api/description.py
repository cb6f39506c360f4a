"""The OpenAPI description of the bodies that routes read for themselves, and of replies that aren't JSON."""

import json
import re
from typing import Any

from fastapi import FastAPI
from pydantic import TypeAdapter

from winkeye.api.errors import ErrorReply

_SCHEMAS = "#/components/schemas/{model}"
_bodies: set[type] = set()

Responses = dict[int | str, dict[str, Any]]

ERRORS: Responses = {
    "4XX": {"model": ErrorReply, "description": "Refused, and nothing has changed."},
    507: {"model": ErrorReply, "description": "The disk is full, and nothing has changed."},
}
NOT_MODIFIED: Responses = {304: {"description": "The version in If-None-Match is the present one."}}


def takes(json: type | None = None, form: type | None = None) -> dict[str, Any]:
    shapes = {kind: shape for kind, shape in (("application/json", json), ("multipart/form-data", form)) if shape}
    _bodies.update(shapes.values())
    content = {kind: {"schema": {"$ref": _SCHEMAS.format(model=shape.__name__)}} for kind, shape in shapes.items()}
    return {"requestBody": {"required": True, "content": content}}


def gives(media_type: str) -> Responses:
    return {200: {"content": {media_type: {}}}}


class DescribedApp(FastAPI):
    def openapi(self) -> dict[str, Any]:
        if self.openapi_schema is None:
            description = super().openapi()
            _, schemas = TypeAdapter.json_schemas(
                [(shape, "validation", TypeAdapter[Any](shape)) for shape in _bodies], ref_template=_SCHEMAS
            )
            description["components"]["schemas"] = schemas["$defs"] | description["components"]["schemas"]
            # In the code, the suffix tells a shape from the thing that it describes.
            self.openapi_schema = json.loads(re.sub(r'(?<=[a-z])Json"', '"', json.dumps(description)))
        return self.openapi_schema
