"""What a table's link may not do to its own game: undo the scorer's word, or enter it in another event."""

from itertools import islice

from winkeye.hall.storage.games import StoredGame, summarise
from winkeye.hall.storage.log import Log
from winkeye.hall.storage.tournaments import Tournaments
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.match import GameResult, player_key
from winkeye.rules.play.events import Call, Correction, Event, Result, Revision, SetTurn
from winkeye.rules.sides import Side

_RESULT = "the result"
_CORRECTING = (Call, Correction, Result, Revision, SetTurn)


class LinkLimits:
    """For use inside the transaction that makes a change."""

    def __init__(self, log: Log, tournaments: Tournaments) -> None:
        self._log, self._tournaments, self._corrections = log, tournaments, tournaments.corrections

    def note_scorers(self, was: StoredGame | None, now: StoredGame) -> None:
        """`was` is None for a game that the scorer has just made."""
        changed = _changed_parts(was, now) if was else {_RESULT}
        events = (f"event {index}" for index, event in _new_events(was, now) if isinstance(event, _CORRECTING))
        self._corrections.note(now.id, [*changed, *events])
        # A game that is opened again, or left in doubt, is still the players' to finish.
        if _RESULT in changed and ((summary := summarise(now)).result is None or summary.provisional):
            self._corrections.forget(now.id, _RESULT)

    def check_change(self, was: StoredGame, now: StoredGame) -> None:
        revised = {f"event {event.event}" for _, event in _new_events(was, now) if isinstance(event, Revision)}
        changed = _changed_parts(was, now)
        if (changed or revised) and (settled := self._corrections.parts(now.id) & (changed | revised)):
            what = min(settled & changed, default="that")
            raise WinkeyeError("organiser_only", f"The organiser has settled {what}. Ask them to change it.")
        before, after = was.game.heading.match, now.game.heading.match
        if player_key(before or "") != player_key(after or ""):
            if self._tournaments.fixture_of(now.id):
                raise WinkeyeError("organiser_only", f"This is a fixture of {before}, so leave that name as it is.")
            self._check_unused(after, own=1)

    def check_new_game(self, last: StoredGame, match: str | None) -> None:
        """A table may go on with the match that it is playing, unless that is a tournament."""
        if self._tournaments.named(match) or player_key(match or "") != player_key(last.game.heading.match or ""):
            self._check_unused(match, own=0)

    def _check_unused(self, match: str | None, own: int) -> None:
        if match and (self._tournaments.named(match) or self._log.count(match) > own):
            message = f"Only the organiser can add a game to {match}. Leave the match blank, and ask them to name it."
            raise WinkeyeError("organiser_only", message)


def _new_events(was: StoredGame | None, now: StoredGame) -> list[tuple[int, Event]]:
    added = now.game.event_count - (was.game.event_count if was else 0)
    return [(step.index, step.recorded) for step in islice(now.game.steps_back(), added)]


def _changed_parts(was: StoredGame, now: StoredGame) -> set[str]:
    before, after = _parts(was), _parts(now)
    return {name for name in after if before[name] != after[name]}


def _parts(stored: StoredGame) -> dict[str, object]:
    heading, summary = stored.game.heading, summarise(stored)
    result = summary.result and GameResult(heading.players, summary.result)
    return {
        _RESULT: result and ([(result.team(side).keys(), result.score.of(side)) for side in Side], summary.provisional),
        "the names": dict(heading.players),
        "the match": heading.match,
        "the time limit": (heading.mode, heading.limit_s),
        "whether this game counts": heading.void,
    }
