"""The OpenAPI description of the bodies that routes read for themselves, and of replies that aren't JSON."""

from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from winkeye.api.models import requests
from winkeye.api.models.server import ErrorReply

_SCHEMAS = "#/components/schemas/{model}"
_BODIES = (
    requests.GivenPosition,
    requests.Event,
    requests.Names,
    requests.NewGame,
    requests.Picks,
    requests.Settlement,
    requests.Editing,
    requests.CameraChoice,
    requests.CornersBody,
    requests.Handicaps,
    requests.PhotoForm,
)

Responses = dict[int | str, dict[str, Any]]

ERRORS: Responses = {
    "4XX": {"model": ErrorReply, "description": "Refused, and nothing has changed."},
    507: {"model": ErrorReply, "description": "The disk is full, and nothing has changed."},
}
NOT_MODIFIED: Responses = {304: {"description": "The version in If-None-Match is the present one."}}


def takes(json: type[BaseModel] | None = None, form: type[BaseModel] | None = None) -> dict[str, Any]:
    models = {"application/json": json, "multipart/form-data": form}
    content = {
        kind: {"schema": {"$ref": _SCHEMAS.format(model=model.__name__)}} for kind, model in models.items() if model
    }
    return {"requestBody": {"required": True, "content": content}}


def gives(media_type: str) -> Responses:
    return {200: {"content": {media_type: {}}}}


class DescribedApp(FastAPI):
    def openapi(self) -> dict[str, Any]:
        description = super().openapi()
        _, bodies = models_json_schema([(model, "validation") for model in _BODIES], ref_template=_SCHEMAS)
        description["components"]["schemas"] = bodies["$defs"] | description["components"]["schemas"]
        return description
