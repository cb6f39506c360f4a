"""A stored game, and the summary that lists and standings are made from."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from typing_extensions import TypedDict

from winkeye.readings.open_doubts import is_provisional
from winkeye.rules.equipment import Colour
from winkeye.rules.formats.position_json import ResultJson, result_to_json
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

    @property
    def for_standings(self) -> GameResult | None:
        """A game with a nameless side may be only a warm-up."""
        result = GameResult(self.players, self.result) if self.result else None
        return result if result and all(map(result.team, Side)) else None


class SummaryJson(TypedDict):
    id: int
    table: int
    created: str
    revision: Annotated[int, About("The game's ETag, without its quotes.")]
    mode: Mode
    players: dict[Colour, str]
    match: str | None
    shots: int
    result: Annotated[ResultJson | None, About("Null until the game is over.")]
    provisional: bool


def summarise(stored: StoredGame) -> Summary:
    heading, state = stored.game.heading, stored.game.state
    return Summary(
        stored.id,
        stored.table,
        stored.created,
        stored.revision,
        heading.mode,
        heading.players,
        heading.match,
        shots=state.last_shot.number if state.last_shot else 0,
        result=state.score if state.is_over else None,
        provisional=state.is_over and is_provisional(stored.game),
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
    }


def summary_from_json(data: Json) -> Summary:
    """For what `summary_to_json` wrote, so nothing is checked."""
    result = data["result"]
    read: Json = {
        "mode": Mode(data["mode"]),
        "players": {Colour(colour): name for colour, name in data["players"].items()},
        "result": result and Score(Fraction(result["blue_red"]), Fraction(result["green_yellow"]), result["pot_out"]),
    }
    return Summary(**data | read)
