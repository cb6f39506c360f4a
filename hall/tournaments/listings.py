"""The games of a match or a tournament, as standings and as files. A tournament's are its fixtures', not its name's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from winkeye.hall.storage.export import results_csv
from winkeye.hall.storage.games import Summary
from winkeye.hall.storage.log import Log
from winkeye.hall.storage.tournaments import Tournaments
from winkeye.hall.storage.workbook import results_workbook, tournament_workbook
from winkeye.hall.tournaments.standings import StandingsJson, standings_of
from winkeye.rules.tournaments.progress import Progress


@dataclass(frozen=True)
class Listing:
    match: str | None
    games: Sequence[Summary]
    """Newest first."""
    struck: frozenset[int]
    """The games that count for nobody."""
    tournament: Progress | None
    handicaps_of: Callable[[str | None], dict[str, float]]

    def standings(self, handicapped: bool) -> StandingsJson:
        """A game that is struck out of a tournament still counts among all games."""
        games = [game for game in self.games if not (self.tournament and game.id in self.struck)]
        return standings_of(games, self.match, self.handicaps_of(self.match), handicapped)

    def csv(self) -> bytes:
        return results_csv(reversed(self.games), self.handicaps_of, self.struck)

    def workbook(self) -> bytes:
        if self.tournament:
            return tournament_workbook(self.tournament, reversed(self.games), self.struck)
        return results_workbook(self.games[::-1], self.handicaps_of, self.struck)


def listing(
    log: Log, tournaments: Tournaments, match: str | None, labelled: Callable[[str | None], Sequence[Summary]]
) -> Listing:
    """With no `match`, every game. `labelled` gives the games that bear a match's name, newest first."""
    if progress := tournaments.named(match):
        handicaps = log.handicaps(match)
        return Listing(match, tournaments.games(progress), _struck([progress]), progress, lambda _: handicaps)
    return Listing(match, labelled(match), _struck(tournaments.all()), None, cache(log.handicaps))


def _struck(tournaments: Sequence[Progress]) -> frozenset[int]:
    return frozenset(
        progress.games[fixture.id].id
        for progress in tournaments
        if progress.tournament.struck
        for fixture in (*progress.carried, *progress.fixtures)
        if fixture.id in progress.games and progress.is_struck(fixture)
    )
