"""What follows from a tournament's facts and its games: each fixture's state, the standings and the winner.

Nothing here is stored, so none of it depends on the order in which the facts were entered.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from functools import cached_property

from winkeye.rules.equipment import Colour
from winkeye.rules.match import GameResult, Handicaps, handicapped, player_key
from winkeye.rules.scoring import POINTS_IN_A_GAME, Score
from winkeye.rules.sides import Side
from winkeye.rules.tournaments.tournament import Fixture, Forfeit, Format, Team, Tournament

_HALF = Fraction(POINTS_IN_A_GAME, 2)
_LEVEL = Score(_HALF, _HALF)
# An average is rounded to a fraction that can be typed.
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
    players: Mapping[Colour, str] = field(default_factory=dict)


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
    """Its methods take a fixture as it stands: one of `fixtures` or `carried`."""

    tournament: Tournament
    games: Mapping[int, FixtureGame] = field(default_factory=dict)
    """By the fixture's id."""
    handicaps: Handicaps = field(default_factory=dict)
    carried: tuple[Fixture, ...] = ()
    next_stages: tuple[Tournament, ...] = ()

    @cached_property
    def fixtures(self) -> list[Fixture]:
        """With the sides as they played or, until then, without a drawn partner who has withdrawn."""
        return [self._as_it_stands(fixture) for fixture in self.tournament.fixtures]

    @cached_property
    def by_id(self) -> dict[int, Fixture]:
        return {fixture.id: fixture for fixture in self.fixtures}

    def absent(self, fixture: Fixture) -> Team:
        """Who is drawn in it, and has withdrawn without playing it."""
        if not self._gone or fixture.forfeit or self._played(fixture):
            return ()
        return tuple(name for name in self._as_drawn.get(fixture.id, fixture).names if name in self._gone)

    def absent_sides(self, fixture: Fixture) -> list[Side]:
        """The sides that forfeit it by having withdrawn."""
        return [side for side in Side if self._gone.issuperset(fixture.team(side))] if self.absent(fixture) else []

    def forfeited_by(self, fixture: Fixture) -> list[Side]:
        return [fixture.forfeit.side] if fixture.forfeit else self.absent_sides(fixture)

    def status(self, fixture: Fixture) -> FixtureStatus:
        if self.forfeited_by(fixture):
            return FixtureStatus.FORFEITED
        if (game := self.games.get(fixture.id)) is None:
            return FixtureStatus.WAITING
        return FixtureStatus.PLAYED if game.score else FixtureStatus.NO_RESULT if game.over else FixtureStatus.PLAYING

    def table(self, fixture: Fixture) -> int:
        """Where it is drawn or, once it has a game at a table, where that is."""
        return (self.games[fixture.id].table if fixture.id in self.games else 0) or fixture.table

    def is_waiting(self, fixture: Fixture) -> bool:
        return self.status(fixture) is FixtureStatus.WAITING

    def is_provisional(self, fixture: Fixture) -> bool:
        return fixture.id in self.games and self.games[fixture.id].provisional

    def is_struck(self, fixture: Fixture) -> bool:
        return any(map(fixture.side_of, self.tournament.struck))

    def score(self, fixture: Fixture) -> Score | None:
        """As it was played, or as it is awarded. The rest of an abandoned match has none."""
        if not (losers := self.forfeited_by(fixture)):
            return self._played(fixture)
        if self.tournament.format is Format.MATCH and not fixture.forfeit:
            return None
        given = fixture.forfeit.points if fixture.forfeit else None
        home, away = (
            Fraction(0) if side in losers else self.average(fixture.team(side)) if given is None else given
            for side in Side
        )
        return Score(home, away)

    def adjusted(self, fixture: Fixture) -> Score | None:
        """What counts in the standings. No handicap applies to a forfeit."""
        return self._adjusted.get(fixture.id) or self.score(fixture)

    def for_next_stage(self, fixture: Fixture) -> Fixture:
        """With a forfeit's points fixed, since they come from this stage's average."""
        if not (losers := self.forfeited_by(fixture)) or (score := self.score(fixture)) is None:
            return fixture
        return replace(fixture, forfeit=Forfeit(losers[0], score.of(losers[0].opponents)))

    @cached_property
    def counted(self) -> list[Fixture]:
        return [each for each in (*self.carried, *self.fixtures) if not self.is_struck(each)]

    @cached_property
    def points(self) -> dict[Team, list[tuple[Fixture, Fraction]]]:
        """What each entrant has taken from each of its fixtures."""
        scores = {fixture.id: score for fixture in self.counted if (score := self.adjusted(fixture))}
        return {
            entrant: [(each, scores[each.id].of(side)) for each, side in self._seats[entrant[0]] if each.id in scores]
            for entrant in self.tournament.entrants
            if entrant not in self.tournament.struck
        }

    @cached_property
    def standings(self) -> list[EntrantStanding]:
        """Entrants who are level on points share a place."""
        totals = {entrant: sum((points for _, points in taken), Fraction(0)) for entrant, taken in self.points.items()}
        ranked = sorted(totals.values(), reverse=True)
        return [
            EntrantStanding(1 + ranked.index(total), entrant, len(self.points[entrant]), total)
            for entrant, total in sorted(totals.items(), key=lambda item: -item[1])
        ]

    def against(self, entrant: Team) -> list[list[Fraction]]:
        """The entrant's row of the cross-table, whose columns are in the order of the standings.

        In individual pairs a game is under both opponents.
        """
        taken: dict[str, list[Fraction]] = {}
        for fixture, points in self.points[entrant]:
            for rival in fixture.green_yellow if entrant[0] in fixture.blue_red else fixture.blue_red:
                taken.setdefault(rival, []).append(points)
        return [taken.get(row.players[0], []) for row in self.standings]

    def average(self, side: Team) -> Fraction:
        """Over all the games that these players really play, or half of a game's points if there are none."""
        totals = [self._played_totals[name] for name in side]
        games = sum(count for _, count in totals)
        return _awarded(sum((points for points, _ in totals), Fraction(0)) / games if games else _HALF)

    def share_of_the_rest(self, entrant: Team) -> Iterator[Fraction]:
        """What the entrant would take from each fixture with no score yet, if it were tied."""
        for fixture, side in self._seats[entrant[0]]:
            if self.score(fixture) is None:
                yield self._handicapped(fixture, _LEVEL).of(side)

    @cached_property
    def winner(self) -> Team | None:
        """Once nobody can catch them. One who withdraws can't win, unless it is from a match that they have won."""
        if not self.standings or all(map(self.is_waiting, self.counted)):
            return None
        everyone = [row.players for row in self.standings]
        staying = [entrant for entrant in everyone if entrant not in self.tournament.withdrawn]
        was_conceded = any(each.forfeit and each.forfeit.until_return for each in self.fixtures)
        is_match = self.tournament.format is Format.MATCH and not was_conceded
        return (self._beyond_reach(everyone) if is_match else None) or self._beyond_reach(staying)

    @cached_property
    def to_come(self) -> list[Fixture]:
        """The fixtures that the tables offer, in order. A match stops once it is won."""
        tournament = self.tournament
        is_stopped = tournament.closed or (tournament.format is Format.MATCH and self.winner)
        return [] if is_stopped else list(filter(self.is_waiting, self.fixtures))

    @cached_property
    def next_at(self) -> dict[int, Fixture]:
        """By table."""
        return {fixture.table: fixture for fixture in reversed(self.to_come)}

    @cached_property
    def in_play(self) -> list[Fixture]:
        unfinished = (self.by_id.get(number) for number, game in self.games.items() if not game.over)
        return [each for each in unfinished if each and self.status(each) is FixtureStatus.PLAYING]

    @property
    def is_finished(self) -> bool:
        is_open = (FixtureStatus.PLAYING, FixtureStatus.NO_RESULT)
        return not self.to_come and not any(self.status(fixture) in is_open for fixture in self.counted)

    @cached_property
    def _gone(self) -> frozenset[str]:
        return frozenset(name for entrant in self.tournament.withdrawn for name in entrant)

    @cached_property
    def _as_drawn(self) -> dict[int, Fixture]:
        return {fixture.id: fixture for fixture in self.tournament.fixtures}

    @cached_property
    def _seats(self) -> dict[str, list[tuple[Fixture, Side]]]:
        """Each player's fixtures that count."""
        seats: dict[str, list[tuple[Fixture, Side]]] = {name: [] for name in self.tournament.names}
        for fixture in self.counted:
            for side, team in ((Side.BLUE_RED, fixture.blue_red), (Side.GREEN_YELLOW, fixture.green_yellow)):
                for name in team:
                    seats.setdefault(name, []).append((fixture, side))
        return seats

    @cached_property
    def _adjusted(self) -> dict[int, Score]:
        """Of the fixtures that were really played."""
        everything = (*self.carried, *self.fixtures)
        return {each.id: self._handicapped(each, score) for each in everything if (score := self._played(each))}

    @cached_property
    def _played_totals(self) -> dict[str, tuple[Fraction, int]]:
        """Each player's points from the games that were really played, and how many those are."""
        taken = {
            name: [self._adjusted[each.id].of(side) for each, side in seats if each.id in self._adjusted]
            for name, seats in self._seats.items()
        }
        return {name: (sum(points, Fraction(0)), len(points)) for name, points in taken.items()}

    def _played(self, fixture: Fixture) -> Score | None:
        return self.games[fixture.id].score if fixture.id in self.games and not fixture.forfeit else None

    def _as_it_stands(self, fixture: Fixture) -> Fixture:
        game = self.games.get(fixture.id)
        if fixture.forfeit or not (game or self._gone):
            return fixture
        seated = {colour: player_key(name) for colour, name in game.players.items()} if game else {}
        if self.tournament.format is Format.INDIVIDUAL_PAIRS:
            out = {name for name in fixture.names if player_key(name) not in seated.values()} if seated else self._gone
            home, away = (
                tuple(name for name in fixture.team(side) if name not in out) or fixture.team(side) for side in Side
            )
            fixture = replace(fixture, blue_red=home, green_yellow=away)
        # The sides may have sat down at each other's colours.
        is_swapped = seated.get(Colour.BLUE, "") in map(player_key, fixture.green_yellow)
        return fixture.with_colours_changed if is_swapped else fixture

    def _beyond_reach(self, rivals: list[Team]) -> Team | None:
        """The first of them, if it stays ahead however the games to come and the provisional ones turn out."""
        if not rivals:
            return None
        least = self._bound(rivals[0], -_HALF)
        return rivals[0] if all(least > self._bound(other, _HALF) for other in rivals[1:]) else None

    def _bound(self, entrant: Team, swing: Fraction) -> Fraction:
        """The total if every game that isn't certain goes this far from a tie. Forfeits' averages go with them."""
        total = Fraction(0)
        for fixture, side in self._seats[entrant[0]]:
            if (score := self.score(fixture)) is None or not (losers := self.forfeited_by(fixture)):
                total += self._extreme(fixture, side, swing)
            elif side in losers or (fixture.forfeit and fixture.forfeit.points is not None):
                total += score.of(side)
            else:
                seats = (seat for name in fixture.team(side) for seat in self._seats[name])
                games = [self._extreme(*seat, swing) for seat in seats if not self.forfeited_by(seat[0])]
                total += _awarded(sum(games, Fraction(0)) / len(games) if games else _HALF)
        return total

    def _extreme(self, fixture: Fixture, side: Side, swing: Fraction) -> Fraction:
        if fixture.id in self._adjusted and not self.is_provisional(fixture):
            return self._adjusted[fixture.id].of(side)
        return self._handicapped(fixture, _LEVEL).of(side) + swing

    def _handicapped(self, fixture: Fixture, score: Score) -> Score:
        known = {name: self.handicaps[name] for name in fixture.names if name in self.handicaps}
        return handicapped(GameResult(fixture.players, score), known) if known else score


def _awarded(average: Fraction) -> Fraction:
    return min(max(average.limit_denominator(FINEST_FRACTION), Fraction(0)), Fraction(POINTS_IN_A_GAME))
