"""A stored game, and the summary that lists and standings are made from."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from pydantic import TypeAdapter

from winkeye.readings.open_doubts import is_provisional
from winkeye.readings.results import OutcomeJson, result_of
from winkeye.rules.equipment import Colour
from winkeye.rules.formats.position_json import result_to_json
from winkeye.rules.formats.shapes import About, Json
from winkeye.rules.match import GameResult
from winkeye.rules.play.clock import Mode
from winkeye.rules.play.game import Game
from winkeye.rules.scoring import Score
from winkeye.rules.sides import Side


@dataclass(frozen=True)
class StoredGame:
    id: int
    table: int
    created: str
    """The system's date and time. It is only ever shown, so a jump of the system clock harms nothing."""
    game: Game
    revision: int = 0
    """Rises with each event and each change of names."""


@dataclass(frozen=True)
class Summary:
    id: int
    table: int
    created: str
    revision: int
    mode: Mode
    players: Mapping[Colour, str]
    match: str | None
    shots: int
    result: Score | None
    provisional: bool
    first: Colour | None
    void: bool
    over: bool

    @property
    def for_standings(self) -> GameResult | None:
        """A game with a nameless side may be only a warm-up."""
        result = GameResult(self.players, self.result) if self.result else None
        return result if result and all(map(result.team, Side)) else None


class SummaryJson(OutcomeJson):
    id: int
    table: int
    created: str
    revision: Annotated[int, About("The game's ETag, without its quotes.")]
    mode: Mode
    players: dict[Colour, str]
    match: str | None
    shots: int
    first: Colour | None
    void: bool
    over: bool


_CHECKED = TypeAdapter(SummaryJson)


def summarise(stored: StoredGame) -> Summary:
    heading, state = stored.game.heading, stored.game.state
    result = result_of(stored.game)
    return Summary(
        stored.id,
        stored.table,
        stored.created,
        stored.revision,
        heading.mode,
        heading.players,
        heading.match,
        shots=state.last_shot.number if state.last_shot else 0,
        result=result,
        provisional=result is not None and is_provisional(stored.game),
        first=state.first,
        void=heading.void,
        over=state.is_over,
    )


def summary_to_json(summary: Summary) -> SummaryJson:
    result = summary.result
    return {
        "id": summary.id,
        "table": summary.table,
        "created": summary.created,
        "revision": summary.revision,
        "mode": summary.mode,
        "players": dict(summary.players),
        "match": summary.match,
        "shots": summary.shots,
        "result": result_to_json(result) if result else None,
        "provisional": summary.provisional,
        "first": summary.first,
        "void": summary.void,
        "over": summary.over,
    }


def read_summary(text: str, of_any_version: bool = False) -> Summary | None:
    """None if it is damaged, or if an older winkeye wrote it, whose idea of a result was wider."""
    try:
        defaults = {"first": None, "void": False, "over": False} if of_any_version else {}
        data = _CHECKED.validate_python(defaults | json.loads(text))
        told = data["result"]
        result = Score(Fraction(told["blue_red"]), Fraction(told["green_yellow"]), told["pot_out"]) if told else None
    except (ValueError, TypeError, ZeroDivisionError):
        return None
    fields: Json = {**data, "result": result}
    return Summary(**fields) if result is None or result.could_end_a_game else None
