"""Matches, all-play-all standings and handicaps. All go by total points, not by games won."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from winkeye.rules.equipment import Colour
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.scoring import Score
from winkeye.rules.sides import Side

Handicaps = Mapping[str, float | Fraction]

# What phones, word processors and keyboards without one give for an apostrophe.
_APOSTROPHES = str.maketrans(dict.fromkeys("\u2018\u2019\u201b\u02bc\u2032\u00b4\uff07`", "'"))


@dataclass(frozen=True)
class GameResult:
    """Who played, and the score.

    >>> game = winkeye.GameResult({"blue": "Ann", "green": "Bo"}, winkeye.parse_score("5-2"))
    >>> print(game.score.blue_red)
    5
    """

    players: Mapping[Colour, str]
    score: Score

    def team(self, side: Side) -> dict[str, str]:
        """A side's one or two players: their names as typed, by `player_key`."""
        names = (self.players.get(colour, "").strip() for colour in side.colours)
        return {player_key(name): name for name in names if name}


@dataclass(frozen=True)
class Standing:
    """Players who are level on points share a place."""

    place: int
    player: str
    games: int
    points: Fraction

    @property
    def points_per_game(self) -> Fraction:
        return self.points / self.games


@lru_cache(maxsize=4096)
def player_key(name: str) -> str:
    """One player is one player however the name is capitalised or spaced, or its accents and apostrophes encoded."""
    folded = unicodedata.normalize("NFD", name).casefold().translate(_APOSTROPHES)
    return " ".join(unicodedata.normalize("NFC", folded).split())


def without_handicap(players: Iterable[str], handicaps: Handicaps) -> list[str]:
    known = set(map(player_key, handicaps))
    return [name for name in players if player_key(name) not in known]


def total(scores: Iterable[Score]) -> Score:
    blue_red = green_yellow = Fraction(0)
    for score in scores:
        blue_red += score.blue_red
        green_yellow += score.green_yellow
    return Score(blue_red, green_yellow)


def handicapped(game: GameResult, handicaps: Handicaps) -> Score:
    """A quarter of the difference in summed handicaps moves to the side with the lower sum.

    A lone player counts twice. A game in which anyone has no handicap is scored level.

    >>> game = winkeye.GameResult({"blue": "Ann", "green": "Bo"}, winkeye.parse_score("5-2"))
    >>> winkeye.score_text(winkeye.handicapped(game, {"Ann": 4, "Bo": 2}))
    '4–3'
    """
    known = {player_key(name): Fraction(str(handicap)) for name, handicap in handicaps.items()}
    teams = [game.team(side).keys() for side in Side]
    if not all(team and team <= known.keys() for team in teams):
        return game.score
    blue_red, green_yellow = (Fraction(2, len(team)) * sum(known[player] for player in team) for team in teams)
    return total([game.score]).transferring((green_yellow - blue_red) / 4, to=Side.BLUE_RED)


def match_score(games: Iterable[GameResult], handicaps: Handicaps | None = None) -> Score:
    """Teams may change colours between games. The total's `blue_red` is the team that had them in the first.

    >>> game = winkeye.GameResult({"blue": "Ann", "green": "Bo"}, winkeye.parse_score("5-2"))
    >>> winkeye.score_text(winkeye.match_score([game, game]))
    '10–4'
    """
    scores, teams = [], None
    for number, game in enumerate(games, 1):
        these = [set(game.team(side)) for side in Side]
        teams = teams or these
        if these not in (teams, teams[::-1]):
            raise WinkeyeError("bad_match", f"Game {number} has other teams than game 1. Check the players' names.")
        score = handicapped(game, handicaps or {})
        scores.append(score if these == teams else Score(score.green_yellow, score.blue_red))
    return total(scores)


def standings(games: Iterable[GameResult], handicaps: Handicaps | None = None) -> list[Standing]:
    """Each player takes their side's score once a game, whether they had one colour or both.

    >>> game = winkeye.GameResult({"blue": "Ann", "green": "Bo"}, winkeye.parse_score("5-2"))
    >>> [row.player for row in winkeye.standings([game])]
    ['Ann', 'Bo']
    """
    names: dict[str, str] = {}
    scores: dict[str, list[Fraction]] = defaultdict(list)
    for game in games:
        score = handicapped(game, handicaps or {})
        for side in Side:
            for player, name in game.team(side).items():
                names.setdefault(player, name)
                scores[player].append(score.of(side))

    points = {player: sum(each, Fraction(0)) for player, each in scores.items()}
    table: list[Standing] = []
    for row, player in enumerate(sorted(points, key=lambda player: (-points[player], player)), 1):
        place = table[-1].place if table and table[-1].points == points[player] else row
        table.append(Standing(place, names[player], len(scores[player]), points[player]))
    return table
