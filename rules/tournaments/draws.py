"""Who plays whom, in which round, at which table and with which colours. Entrants are numbers from 0."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from math import ceil
from random import Random

from winkeye.rules.tournaments.whist import Meeting, whist_games

# Each pass over the draw gains less than the last.
PASSES = 4
# With four to a game, the first few that fit often leave no four free for the next table.
MOST_TRIES = 1000
MOST_ORDERS, SPARE_ROUNDS = 20, 2


@dataclass(frozen=True)
class DrawnGame:
    """Rounds and tables count from 1."""

    round: int
    table: int
    blue_red: tuple[int, ...]
    green_yellow: tuple[int, ...]


def all_play_all(entrants: int, tables: int) -> list[DrawnGame]:
    return scheduled(circle_meetings(entrants), tables)


def circle_meetings(entrants: int) -> list[Meeting]:
    """By the circle method, in whose order any run of games shorter than a full round has nobody twice."""
    ring = entrants - 1 + entrants % 2
    meetings: list[Meeting] = []
    for turn in range(ring):
        for gap in range(entrants % 2, (ring + 1) // 2):
            low, high = sorted(((turn + gap) % ring, (turn - gap) % ring if gap else ring))
            meetings.append(((low,), (high,)) if (low + high) % 2 else ((high,), (low,)))
    return meetings


def whist_meetings(players: int) -> list[Meeting]:
    return _with_even_colours(whist_games(players))


def individual_pairs(players: int, tables: int) -> list[DrawnGame]:
    """With too few tables for a whole round, how well the games pack depends on their order, so several are tried."""
    meetings = whist_meetings(players)
    fewest = ceil(len(meetings) / min(tables, max(1, players // 4)))
    draw = scheduled(meetings, tables)
    for seed in range(MOST_ORDERS):
        if draw[-1].round > fewest + SPARE_ROUNDS:
            other = scheduled(Random(seed).sample(meetings, len(meetings)), tables)
            draw = min(draw, other, key=lambda each: each[-1].round)
    return draw


def match_of(games: int) -> list[DrawnGame]:
    """The sides change colours after each game."""
    return [DrawnGame(number + 1, 1, (number % 2,), (1 - number % 2,)) for number in range(games)]


def scheduled(meetings: Sequence[Meeting], tables: int) -> list[DrawnGame]:
    """Each round takes the earliest meetings that fit, and everyone is moved round the tables."""
    rounds, waiting = [], list(meetings)
    while waiting:
        rounds.append(playing := _fullest_round(waiting, tables))
        for meeting in playing:
            waiting.remove(meeting)
    _share_tables(rounds)
    return [
        DrawnGame(number, table, *meeting)
        for number, playing in enumerate(rounds, 1)
        for table, meeting in enumerate(playing, 1)
    ]


def _fullest_round(waiting: Sequence[Meeting], tables: int) -> list[Meeting]:
    """The earliest meetings that fill the tables or, if none are found that do, the most that were."""

    def rounds(chosen: list[Meeting], rest: Sequence[Meeting]) -> Iterator[list[Meeting]]:
        yield chosen
        for place, (home, away) in enumerate(rest):
            busy = set(home + away)
            free = [other for other in rest[place + 1 :] if busy.isdisjoint(other[0] + other[1])]
            yield from rounds([*chosen, (home, away)], free)

    players = {player for home, away in waiting for player in home + away}
    most = min(tables, len(players) // min(len(home + away) for home, away in waiting))
    best: list[Meeting] = []
    for chosen in islice(rounds([], waiting), MOST_TRIES):
        if len(best := max(best, chosen, key=len)) == most:
            break
    return best


def _share_tables(rounds: list[list[Meeting]]) -> None:
    """Two games of a round change tables whenever that takes their players to ones that they have had less."""
    visits: Counter[tuple[int, int]] = Counter()

    def familiarity(meeting: Meeting, table: int) -> int:
        return sum(visits.get((player, table), 0) ** 3 for side in meeting for player in side)

    def seats(playing: list[Meeting]) -> list[tuple[int, int]]:
        return [(player, table) for table, (home, away) in enumerate(playing) for player in home + away]

    for repeat in range(PASSES):
        for playing in rounds:
            visits.subtract(seats(playing) if repeat else ())
            costs = {meeting: [familiarity(meeting, table) for table in range(len(playing))] for meeting in playing}
            for here, there in combinations(range(len(playing)), 2):
                one, other = costs[playing[here]], costs[playing[there]]
                if one[there] + other[here] < one[here] + other[there]:
                    playing[here], playing[there] = playing[there], playing[here]
            visits.update(seats(playing))


def _with_even_colours(meetings: Sequence[Meeting]) -> list[Meeting]:
    """A game's sides change colours whenever that brings its players nearer to having each half of the time."""
    games = list(meetings)
    excess = Counter(player for home, _ in games for player in home)
    excess.subtract(player for _, away in games for player in away)
    for _ in range(PASSES):
        for number, (home, away) in enumerate(games):
            if sum(excess[player] - 1 for player in home) > sum(excess[player] + 1 for player in away):
                games[number] = away, home
                excess.subtract(home * 2)
                excess.update(away * 2)
    return games
