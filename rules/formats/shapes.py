"""What the JSON shapes are made of.

Each shape is a `TypedDict` beside its writer. mypy holds the writer to it, and the OpenAPI description is made from
it, under its name less "Json". The two annotations here are for that description: pydantic calls their hooks.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from winkeye.rules.equipment import Colour, Point, Size
from winkeye.rules.position import State

Json = dict[str, Any]


@dataclass(frozen=True)
class About:
    """A field's description."""

    text: str

    def __get_pydantic_json_schema__(self, schema: object, handler: Callable[[object], Json]) -> Json:
        return handler(schema) | {"description": self.text}


@dataclass(frozen=True)
class Of:
    """A plain string or list that stands for a narrower type, such as an enumeration or a pair."""

    narrower: object

    def __get_pydantic_core_schema__(self, _: object, handler: Any) -> Any:
        return handler.generate_schema(self.narrower)


ColourName = Annotated[str, Of(Colour)]
SizeName = Annotated[str, Of(Size)]
StateName = Annotated[str, Of(State)]
PointJson = Annotated[list[float], Of(Point)]
