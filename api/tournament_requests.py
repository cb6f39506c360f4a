"""An organiser's requests."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from winkeye.api import limits
from winkeye.hall.tables.headings import Name, checked_name
from winkeye.rules.equipment import Colour
from winkeye.rules.formats.entries.columns import LEAST_RATING, MOST_RATING, Holds
from winkeye.rules.play.clock import LONGEST_LIMIT_S
from winkeye.rules.sides import Side
from winkeye.rules.tournaments.tournament import MOST_ENTRANTS, Format


def _tidied(name: str) -> str:
    if not (tidy := " ".join(checked_name(name).split())):
        raise ValueError("a name can't be blank")
    return tidy


GivenName = Annotated[Name, AfterValidator(_tidied)]
Entrant = Annotated[tuple[GivenName, ...], Field(min_length=1, max_length=2)]
TableNumber = Annotated[int, Field(ge=1, le=limits.MOST_TABLES)]
GivenHandicaps = Annotated[
    dict[Name, Annotated[float, Field(ge=-100, le=100)]], Field(max_length=limits.MOST_HANDICAPS)
]


class PastedList(BaseModel):
    text: str = Field(max_length=limits.LONGEST_ENTRY_LIST)
    lines: dict[int, bool] = Field({}, description="By their numbers, lines that are entries or aren't.")


class PastedEntrants(PastedList):
    columns: list[Holds] | None = Field(None, description="What each holds. POST /api/entrants/columns lists them.")
    format: Format | None = Field(None, description="To be told whether its draw would take these entrants.")
    tournament: int | None = Field(None, description="For a late entry, whose rating goes by that field's mean.")


class Competition(BaseModel):
    name: GivenName
    format: Format
    tables: TableNumber | Annotated[list[TableNumber], Field(min_length=1, max_length=limits.MOST_TABLES)] | None = (
        Field(None, description="How many, or a list of their numbers. Without it, every table that there is.")
    )
    games: int | None = Field(None, ge=1, le=limits.LONGEST_MATCH, description="For a match.")
    limit_s: float | None = Field(None, gt=0, le=LONGEST_LIMIT_S, description="If it isn't the usual time limit.")


class NewTournament(Competition):
    entrants: tuple[Entrant, ...] = Field(max_length=MOST_ENTRANTS)
    handicaps: GivenHandicaps = {}
    mean_rating: float | None = Field(
        None, ge=LEAST_RATING, le=MOST_RATING, description="As POST /api/entrants gave it. Late entrants go by it."
    )


class NextStage(Competition):
    top: int = Field(ge=2, le=MOST_ENTRANTS)
    keep_games: bool = Field(False, description="The games among those who go through count again.")
    again: bool = Field(False, description="Needed if an open stage has been drawn from this tournament already.")


class Closing(BaseModel):
    closed: bool = Field(description="A closed tournament's fixtures aren't offered at the tables.")


class LateEntry(BaseModel):
    players: Entrant
    handicaps: GivenHandicaps = {}


class Withdrawal(BaseModel):
    player: GivenName = Field(description="Either player of a pair.")
    strike: bool = Field(False, description="None of their games counts. Otherwise the rest are forfeited.")


class FixtureMove(BaseModel):
    round: int | None = Field(None, ge=1, le=limits.MOST_ROUNDS)
    table: TableNumber | None = None


class GivenForfeit(BaseModel):
    side: Side | None = Field(description="The side that forfeits, or null to take the forfeit back.")
    points: Name | float | None = Field(None, description="For its opponents. Without it, their average.")


class GivenResult(BaseModel):
    score: Name | None = Field(None, examples=["5-2"], description="Blue and red's points first.")
    tiddlies: dict[Colour, int] | None = Field(None, description="Each colour's, as in a `result` event.")
    blue_red: Entrant | None = Field(None, description="It is refused unless this side has blue and red.")
    as_drawn: bool = Field(False, description="In individual pairs: a partner who has withdrawn since played in it.")


class GivenGame(BaseModel):
    game: int = Field(ge=1, le=limits.LARGEST_INDEX)
    swapped: bool | None = Field(
        None, description="The fixture's `green_yellow` had blue and red. Needed unless the game's names tell."
    )


class NewName(BaseModel):
    name: GivenName
    merge: bool = Field(False, description="Needed if another player has that name.")
