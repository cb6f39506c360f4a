"""The server itself, and its errors."""

from typing import Literal

from pydantic import BaseModel

from winkeye.api.models.tables import Camera


class Error(BaseModel):
    code: str
    message: str


class ErrorReply(BaseModel):
    error: Error


class TableHealth(BaseModel):
    table: int
    camera: Camera | None
    trouble: str | None


class Health(BaseModel):
    status: Literal["ok", "trouble"]
    version: str
    viewers: int
    tables: list[TableHealth]


class Session(BaseModel):
    scorer: bool
    may_upload: bool
    url: str
    server_time_s: float
