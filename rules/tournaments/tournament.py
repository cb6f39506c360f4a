"""The facts of a tournament that its organiser gives: the entrants, the draw, withdrawals and forfeits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction

from winkeye.rules.equipment import Colour
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.match import player_key
from winkeye.rules.play.clock import Mode
from winkeye.rules.sides import Side
from winkeye.rules.tournaments import draws
from winkeye.rules.tournaments.whist import Meeting

Team = tuple[str, ...]
"""An entrant, or a side in a game: one or two names."""

MOST_ENTRANTS = 64
# Past this the search for partnerships takes too long.
MOST_INDIVIDUALS = 32


class Format(StrEnum):
    ALL_PLAY_ALL = "all_play_all"
    INDIVIDUAL_PAIRS = "individual_pairs"
    MATCH = "match"


@dataclass(frozen=True)
class Forfeit:
    """The `side` gets nothing. Its opponents get `points`, or with None their average."""

    side: Side
    points: Fraction | None = None
    until_return: bool = False
    """It ends when the side is brought back. Version 1 of a stored tournament kept a withdrawal that way."""


@dataclass(frozen=True)
class Fixture:
    id: int
    """0 until it is stored."""
    round: int
    table: int
    blue_red: Team
    green_yellow: Team
    forfeit: Forfeit | None = None

    def team(self, side: Side) -> Team:
        return self.blue_red if side is Side.BLUE_RED else self.green_yellow

    def side_of(self, entrant: Team) -> Side | None:
        name = entrant[0]
        return Side.BLUE_RED if name in self.blue_red else Side.GREEN_YELLOW if name in self.green_yellow else None

    @property
    def names(self) -> Team:
        return self.blue_red + self.green_yellow

    @property
    def title(self) -> str:
        return f"{team_text(self.blue_red)} v {team_text(self.green_yellow)}"

    @property
    def players(self) -> dict[Colour, str]:
        """A lone player has both of a side's colours."""
        return {
            colour: self.team(side)[seat] for side in Side for colour, seat in zip(side.colours, (0, -1), strict=True)
        }

    @property
    def mode(self) -> Mode:
        return {2: Mode.SINGLES, 3: Mode.THREE, 4: Mode.PAIRS}[len(self.names)]

    @property
    def with_colours_changed(self) -> "Fixture":
        return replace(self, blue_red=self.green_yellow, green_yellow=self.blue_red)


@dataclass(frozen=True)
class Tournament:
    id: int
    name: str
    format: Format
    entrants: tuple[Team, ...]
    tables: tuple[int, ...]
    fixtures: tuple[Fixture, ...] = ()
    limit_s: float | None = None
    withdrawn: tuple[Team, ...] = ()
    struck: tuple[Team, ...] = ()
    """Those of the withdrawn whose games count for nobody."""
    carried: tuple[int, ...] = ()
    """The fixtures of an earlier stage that count in this one."""
    closed: bool = False
    """Its fixtures are no longer offered at the tables."""
    previous: int | None = None
    """The tournament that this is the next stage of."""
    late: int = 0
    """How many of the entrants came after the draw. They are last, by name."""
    mean_rating: float | None = None
    """Of the field that was drawn, if its handicaps came from ratings."""

    @property
    def names(self) -> list[str]:
        return [name for entrant in self.entrants for name in entrant]

    @property
    def active(self) -> list[Team]:
        return [entrant for entrant in self.entrants if entrant not in self.withdrawn]

    def fixture(self, fixture_id: int) -> Fixture:
        for fixture in self.fixtures:
            if fixture.id == fixture_id:
                return fixture
        raise WinkeyeError("not_found", f"Fixture {fixture_id} is no longer in the draw. Look at the draw again.")

    def with_fixtures(self, fixtures: Iterable[Fixture]) -> "Tournament":
        return replace(self, fixtures=tuple(sorted(fixtures, key=lambda fixture: (fixture.round, fixture.table))))


def team_text(team: Team) -> str:
    return " & ".join(team)


def doubled(entrants: Iterable[Team]) -> list[str]:
    """The players who are entered more than once."""
    names = [name for entrant in entrants for name in entrant]
    keys = [player_key(name) for name in names]
    return [name for n, name in enumerate(names) if keys[n] not in keys[:n] and keys[n] in keys[n + 1 :]]


def drawn(tournament: Tournament, games: int | None = None) -> Tournament:
    """With a fresh draw for those who are still in it. Only a match has a number of `games`."""
    check_entrants(tournament)
    entrants, tables = tournament.active, len(tournament.tables)
    if tournament.format is Format.MATCH:
        if not games:
            raise WinkeyeError("bad_tournament", "Say how many games the match has.")
        draw = draws.match_of(games)
    elif tournament.format is Format.ALL_PLAY_ALL:
        draw = draws.all_play_all(len(entrants), tables)
    else:
        draw = draws.individual_pairs(len(entrants), tables)
    return tournament.with_fixtures(
        Fixture(0, game.round, tournament.tables[game.table - 1], *teams((game.blue_red, game.green_yellow), entrants))
        for game in draw
    )


def teams(meeting: Meeting, entrants: Sequence[Team]) -> tuple[Team, Team]:
    home, away = (tuple(name for number in side for name in entrants[number]) for side in meeting)
    return home, away


def check_entrants(tournament: Tournament) -> None:
    if problem := entry_problem(tournament.format, tournament.entrants, len(tournament.active)):
        raise WinkeyeError("bad_tournament", problem)


def entry_problem(format_: Format, entrants: Sequence[Team], count: int) -> str | None:
    """Why there can be no draw, where `count` of the entrants are still in."""
    problem = None
    if twice := doubled(entrants):
        problem = f"Entered more than once: {', '.join(twice)}. Remove one entry, or add an initial to tell them apart."
    elif format_ is Format.MATCH and count != 2:
        problem = f"A match is between two players or pairs, and there are {count}. Give two, or choose all-play-all."
    elif format_ is not Format.INDIVIDUAL_PAIRS:
        if not 2 <= count <= MOST_ENTRANTS:
            problem = f"All-play-all takes 2 to {MOST_ENTRANTS} entrants, and there are {count}. Change the list."
    elif pairs := [entrant for entrant in entrants if len(entrant) > 1]:
        problem = f"In individual pairs everyone enters alone, but {team_text(pairs[0])} are a pair. Give one a line."
    elif not 3 <= count <= MOST_INDIVIDUALS:
        problem = f"Individual pairs takes 3 to {MOST_INDIVIDUALS} players, and there are {count}. Change the list."
    return problem
