"""A player's record: their results, how they stand with each opponent, and their figures."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Annotated

from typing_extensions import TypedDict

from winkeye.hall.players.figures import FiguresJson, ShotTaken, figures_of, shots_in
from winkeye.hall.storage.games import StoredGame, Summary, SummaryJson, summary_to_json
from winkeye.hall.tournaments.standings import names_used
from winkeye.rules.equipment import Colour
from winkeye.rules.formats.shapes import About
from winkeye.rules.match import player_key
from winkeye.rules.play.clock import Mode
from winkeye.rules.scoring import POINTS_IN_A_GAME
from winkeye.rules.sides import Side
from winkeye.rules.tournaments.changes import entrant_with
from winkeye.rules.tournaments.tournament import Tournament
from winkeye.rules.words.notation import points_text


class TallyJson(TypedDict):
    name: str
    games: int
    won: int
    tied: int
    lost: int
    points: str
    text: str
    points_per_game: float | None


class HeadToHeadJson(TallyJson):
    """`name` is the opponent's, and the rest is the player's against them."""

    against: Annotated[str, About("The opponent's points, as players write them.")]


class PlayerJson(TallyJson):
    """All of it is over games with a result and both sides named, without handicaps."""

    provisional_games: int
    tournaments: list[int]
    results: list[SummaryJson]
    head_to_head: list[HeadToHeadJson]
    figures: FiguresJson


class ShotBook:
    """Replaying a game is slow, so its shots are kept until it changes."""

    def __init__(self) -> None:
        self._kept: dict[int, tuple[tuple[str, int], list[ShotTaken]]] = {}

    def note(self, stored: StoredGame) -> None:
        self._kept[stored.id] = (stored.created, stored.revision), shots_in(stored)

    def shots(self, summary: Summary, load: Callable[[int], StoredGame]) -> list[ShotTaken]:
        if not summary.shots:
            return []
        if summary.id not in self._kept or self._kept[summary.id][0] != (summary.created, summary.revision):
            self.note(load(summary.id))
        return self._kept[summary.id][1]


def record_of(
    name: str,
    summaries: Sequence[Summary],
    tournaments: Sequence[Tournament],
    shots_of: Callable[[Summary], Sequence[ShotTaken]],
) -> PlayerJson | None:
    key = player_key(name)
    spellings = {player_key(each): each for each in names_used(summaries, tournaments)["players"]}
    if key not in spellings:
        return None
    games: list[Summary] = []
    points: list[Fraction] = []
    against: dict[str, list[Fraction]] = defaultdict(list)
    for summary in summaries:
        for side in Side:
            if (result := summary.for_standings) and key in result.team(side):
                games.append(summary)
                points.append(result.score.of(side))
                for opponent in result.team(side.opponents):
                    against[opponent].append(points[-1])
    shots = [shot for game in games for shot in shots_of(game) if shot.deeds.taken_by in _colours_of(key, game)]
    return {
        **_tally(spellings[key], points),
        "provisional_games": sum(game.provisional for game in games),
        "tournaments": [tournament.id for tournament in tournaments if entrant_with(tournament, name)],
        "results": list(map(summary_to_json, games)),
        "head_to_head": [
            {**_tally(spellings[other], each), "against": points_text(POINTS_IN_A_GAME * len(each) - _total(each))}
            for other, each in sorted(against.items(), key=lambda both: (-len(both[1]), both[0]))
        ],
        "figures": figures_of(shots),
    }


def _colours_of(key: str, game: Summary) -> list[Colour]:
    """In singles one name is for both of a side's colours. In pairs, a colour with none may have been anybody's."""
    named = [colour for colour, name in game.players.items() if player_key(name) == key]
    partners = [each for colour in named for each in Side.of(colour).colours if each not in game.players]
    return named + partners if game.mode is Mode.SINGLES else named


def _total(points: Sequence[Fraction]) -> Fraction:
    return sum(points, Fraction(0))


def _tally(name: str, points: Sequence[Fraction]) -> TallyJson:
    level, total = Fraction(POINTS_IN_A_GAME, 2), _total(points)
    return {
        "name": name,
        "games": len(points),
        "won": sum(each > level for each in points),
        "tied": points.count(level),
        "lost": sum(each < level for each in points),
        "points": str(total),
        "text": points_text(total),
        "points_per_game": round(float(total / len(points)), 3) if points else None,
    }
