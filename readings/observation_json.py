"""The JSON of a series of observations. Each gives only the fields that differ from the one before."""

from dataclasses import replace
from typing import Any, get_type_hints

from pydantic import TypeAdapter, ValidationError

from winkeye.readings.observations import Observation
from winkeye.readings.reading_json import reading_from_json, reading_to_json
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.shapes import Json

_PLAIN: dict[str, TypeAdapter[Any]] = {
    name: TypeAdapter(kind) for name, kind in get_type_hints(Observation).items() if name != "reading"
}


def observation_to_json(observation: Observation, last: Observation | None) -> Json:
    data = {
        name: adapter.dump_python(getattr(observation, name), mode="json")
        for name, adapter in _PLAIN.items()
        if last is None or getattr(observation, name) != getattr(last, name)
    }
    return data | ({"reading": reading_to_json(observation.reading)} if observation.reading else {})


def observation_from_json(data: Any, last: Observation | None) -> Observation:
    try:
        given = {name: adapter.validate_python(data[name]) for name, adapter in _PLAIN.items() if name in data}
        given["reading"] = reading_from_json(data["reading"]) if "reading" in data else None
        return replace(last, **given) if last else Observation(**given)
    except (ValidationError, TypeError):
        raise WinkeyeError("bad_report", "An observation in the report is damaged. Save the report again.") from None
