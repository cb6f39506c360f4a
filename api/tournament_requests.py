"""An organiser's requests."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from winkeye.api import limits
from winkeye.hall.tables.headings import Name, checked_name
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


class NextStage(Competition):
    top: int = Field(ge=2, le=MOST_ENTRANTS)
    keep_games: bool = Field(False, description="The games among those who go through count again.")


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
    points: Name | float | None = Field(None, description="For its opponents. Without it, their average so far.")


class NewName(BaseModel):
    name: GivenName
    merge: bool = Field(False, description="Needed if another player has that name.")
