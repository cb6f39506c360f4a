"""How far a tournament has got: each fixture's state, the standings and the winner."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from functools import cached_property

from winkeye.rules.match import GameResult, Handicaps, handicapped
from winkeye.rules.scoring import POINTS_IN_A_GAME, Score
from winkeye.rules.sides import Side
from winkeye.rules.tournaments.tournament import Fixture, Format, Team, Tournament

_LEVEL = Score(Fraction(POINTS_IN_A_GAME, 2), Fraction(POINTS_IN_A_GAME, 2))
# An average is offered as a fraction that can be typed.
FINEST_FRACTION = 60


class FixtureStatus(StrEnum):
    WAITING = "waiting"
    PLAYING = "playing"
    NO_RESULT = "no_result"
    PLAYED = "played"
    FORFEITED = "forfeited"


@dataclass(frozen=True)
class FixtureGame:
    """The one game that stands for a fixture."""

    id: int
    table: int
    over: bool = False
    score: Score | None = None
    provisional: bool = False


@dataclass(frozen=True)
class EntrantStanding:
    place: int
    players: Team
    games: int
    points: Fraction

    @property
    def points_per_game(self) -> Fraction | None:
        return self.points / self.games if self.games else None


@dataclass(frozen=True)
class Progress:
    tournament: Tournament
    games: Mapping[int, FixtureGame] = field(default_factory=dict)
    """By the fixture's id."""
    handicaps: Handicaps = field(default_factory=dict)
    carried: tuple[Fixture, ...] = ()

    def status(self, fixture: Fixture) -> FixtureStatus:
        if fixture.forfeit:
            return FixtureStatus.FORFEITED
        if (game := self.games.get(fixture.id)) is None:
            return FixtureStatus.WAITING
        return FixtureStatus.PLAYED if game.score else FixtureStatus.NO_RESULT if game.over else FixtureStatus.PLAYING

    def table(self, fixture: Fixture) -> int:
        """Where it is drawn or, once it has a game, where that is."""
        return self.games[fixture.id].table if fixture.id in self.games else fixture.table

    def is_waiting(self, fixture: Fixture) -> bool:
        return self.status(fixture) is FixtureStatus.WAITING

    def is_provisional(self, fixture: Fixture) -> bool:
        return fixture.id in self.games and self.games[fixture.id].provisional

    def score(self, fixture: Fixture) -> Score | None:
        """As it was played, or as it was awarded."""
        if forfeit := fixture.forfeit:
            home, away = (Fraction(0) if side is forfeit.side else forfeit.points for side in Side)
            return Score(home, away)
        return self.games[fixture.id].score if fixture.id in self.games else None

    def adjusted(self, fixture: Fixture) -> Score | None:
        """What counts in the standings. No handicap applies to a forfeit."""
        score = self.score(fixture)
        return self._handicapped(fixture, score) if score and not fixture.forfeit else score

    @cached_property
    def counted(self) -> list[Fixture]:
        struck = self.tournament.struck
        return [each for each in self.carried + self.tournament.fixtures if not any(map(each.side_of, struck))]

    @cached_property
    def points(self) -> dict[Team, list[tuple[Fixture, Fraction]]]:
        """What each entrant has taken from each of its fixtures."""
        scores = {fixture: score for fixture in self.counted if (score := self.adjusted(fixture))}
        return {
            entrant: [(each, score.of(side)) for each, score in scores.items() if (side := each.side_of(entrant))]
            for entrant in self.tournament.entrants
            if entrant not in self.tournament.struck
        }

    @cached_property
    def standings(self) -> list[EntrantStanding]:
        """Entrants who are level on points share a place."""
        totals = {entrant: sum((points for _, points in taken), Fraction(0)) for entrant, taken in self.points.items()}
        return [
            EntrantStanding(
                1 + sum(other > total for other in totals.values()), entrant, len(self.points[entrant]), total
            )
            for entrant, total in sorted(totals.items(), key=lambda item: -item[1])
        ]

    def against(self, entrant: Team) -> list[list[Fraction]]:
        """The entrant's row of the cross-table, whose columns are in the order of the standings."""
        taken = [
            (each.team(side.opponents), points)
            for each, points in self.points[entrant]
            if (side := each.side_of(entrant))
        ]
        return [[points for rivals, points in taken if row.players[0] in rivals] for row in self.standings]

    def average(self, side: Team) -> Fraction:
        """Over the games that these players have really played, or half of a game's points if there are none."""
        taken = [
            points
            for entrant, games in self.points.items()
            for fixture, points in games
            if entrant[0] in side and not fixture.forfeit
        ]
        average = sum(taken, Fraction(0)) / len(taken) if taken else _LEVEL.blue_red
        return min(max(average.limit_denominator(FINEST_FRACTION), Fraction(0)), Fraction(POINTS_IN_A_GAME))

    def share_of_the_rest(self, entrant: Team) -> Iterator[Fraction]:
        """What the entrant would take from each fixture with no score yet, if it were tied."""
        for fixture in self.counted:
            if (side := fixture.side_of(entrant)) and self.score(fixture) is None:
                yield self._handicapped(fixture, _LEVEL).of(side)

    @cached_property
    def winner(self) -> Team | None:
        """Once nobody can catch them, however the games to come and the provisional ones turn out."""
        rivals = [row.players for row in self.standings if row.players not in self.tournament.withdrawn]
        if not rivals or not any(self.points.values()):
            return None
        least, _ = self._bounds(rivals[0])
        return rivals[0] if all(least > self._bounds(other)[1] for other in rivals[1:]) else None

    @cached_property
    def to_come(self) -> list[Fixture]:
        """The fixtures that the tables offer, in order. A match stops once it is won."""
        tournament = self.tournament
        is_stopped = tournament.closed or (tournament.format is Format.MATCH and self.winner)
        return [] if is_stopped else list(filter(self.is_waiting, tournament.fixtures))

    @property
    def is_finished(self) -> bool:
        is_open = (FixtureStatus.PLAYING, FixtureStatus.NO_RESULT)
        return not self.to_come and not any(self.status(fixture) in is_open for fixture in self.counted)

    def _bounds(self, entrant: Team) -> tuple[Fraction, Fraction]:
        middle = swing = Fraction(0)
        for fixture in self.counted:
            if side := fixture.side_of(entrant):
                sure = None if self.is_provisional(fixture) else self.adjusted(fixture)
                middle += (sure or self._handicapped(fixture, _LEVEL)).of(side)
                swing += 0 if sure else _LEVEL.blue_red
        return middle - swing, middle + swing

    def _handicapped(self, fixture: Fixture, score: Score) -> Score:
        return handicapped(GameResult(fixture.players, score), self._handicaps_in(fixture))

    def _handicaps_in(self, fixture: Fixture) -> Handicaps:
        return {name: self.handicaps[name] for name in fixture.names if name in self.handicaps}
