"""A game's mode, starter and names, as a scorer gives and corrects them."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated

from pydantic import StringConstraints
from typing_extensions import TypedDict

from winkeye.readings.open_doubts import position_step, present_reading, with_doubts
from winkeye.rules.equipment import Colour
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.event_json import read_colour
from winkeye.rules.formats.fields import LONGEST_TEXT, Field
from winkeye.rules.formats.record_json import read_limit, read_players
from winkeye.rules.formats.shapes import About
from winkeye.rules.match import player_key
from winkeye.rules.play.clock import Mode
from winkeye.rules.play.events import Amend, End, Event, Start
from winkeye.rules.play.game import Game, replay
from winkeye.rules.play.record import Record
from winkeye.rules.sides import Side

Name = Annotated[str, StringConstraints(max_length=LONGEST_TEXT)]

# With the marks that turn the rest of a line round. Joiners are left, since some scripts need them.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class NamesJson(TypedDict, total=False):
    """A field that is left out stays as it was, and so does a colour. A blank name removes one."""

    players: dict[Colour, Name | None] | None
    match: Name | None


class NewGameJson(NamesJson, total=False):
    mode: Annotated[Mode, About("Pairs, if a new game leaves it out.")]
    first: Annotated[Colour | None, About("The winner of the squidge-off, if it is over.")]
    limit_s: Annotated[float | None, About("The time limit, or null for the mode's own.")]


class GameStartJson(NewGameJson, total=False):
    fixture: Annotated[int | None, About("A fixture's id, which gives the players, mode, match and limit.")]


class GameChangeJson(NewGameJson, total=False):
    """What is left out stays as it was."""

    void: Annotated[bool, About("True takes the game out of the results, and false restores it.")]


def new_heading(data: object) -> Record:
    field = Field(data, "bad_game", "The game")
    return _changed(Record(first=field["first"].optional(read_colour)), field)


def fixture_in(data: object) -> int | None:
    return Field(data, "bad_game", "The game")["fixture"].optional(Field.whole_number)


def correcting(game: Game, data: object) -> list[Event | Record]:
    """A new mode or starter moves the rounds, but the game ended when it did, so its result stays."""
    field = Field(data, "bad_game", "The game")
    heading, void = _changed(game.heading, field), field["void"].optional(Field.boolean)
    heading = heading if void is None else replace(heading, void=void)
    events: list[Event] = []
    if (first := field["first"].optional(read_colour)) and first is not game.state.first:
        heading = replace(heading, first=first)
        starts = (step for step in game.history() if isinstance(step.event, Start))
        events += [Amend(time_s=game.time_s, event=step.index, colour=first) for step in starts]
    was = game.heading
    if (heading.mode, heading.first, heading.limit_s) != (was.mode, was.first, was.limit_s) or events:
        events += _ending_as_before(game, replay(replace(heading, events=(*game.record.events, *events))))
    return [*([heading] if heading != game.heading else []), *events]


def _ending_as_before(was: Game, now: Game) -> list[Event]:
    before, after = was.state, now.state
    is_same = (after.is_over, after.position, after.score) == (before.is_over, before.position, before.score)
    if is_same or before.typed_score:
        return []
    if not before.is_over:
        raise WinkeyeError("bad_game", "That change would have ended this game already. Make it once the game is over.")
    step = position_step(was)
    end = End(time_s=before.clock.now_s, finishing_order=before.finishing_order)
    if step is None:
        return [end]
    return [with_doubts(replace(end, position=before.position, confirmed=step.event.confirmed), present_reading(was))]


def _changed(heading: Record, field: Field) -> Record:
    """What is left out stays as it was. A blank name removes one."""
    mode = field["mode"].optional(lambda given: given.choice(Mode)) or heading.mode
    match = checked_name(field["match"].optional(Field.text) or "") if "match" in field.members() else heading.match
    if "limit_s" in field.members():
        heading = replace(heading, limit_s=field["limit_s"].optional(read_limit))
    return replace(heading, mode=mode, players=_players(heading.players, field["players"], mode), match=match or None)


def _players(old: Mapping[Colour, str], field: Field, mode: Mode) -> dict[Colour, str]:
    names = field.optional(read_players) or {}
    mentioned = [read_colour(replace(field, value=key)) for key in field.optional(Field.members) or ()]
    new = {colour: checked_name(names.get(colour, "")) for colour in mentioned if names.get(colour) != old.get(colour)}
    players = {colour: name for colour, name in {**old, **new}.items() if name}
    for side in Side if mode is Mode.SINGLES else ():
        given = [name for colour, name in new.items() if name and colour in side.colours]
        if len(set(map(player_key, given))) > 1:
            message = f"In singles one player has both {' and '.join(side.colours)}. Give one name, or choose pairs."
            raise WinkeyeError("bad_game", message)
        players |= {colour: given[0] for colour in side.colours if given and colour in players}
    home, away = ({player_key(players[c]): players[c] for c in side.colours if c in players} for side in Side)
    if new and (both := home.keys() & away.keys()):
        message = f"{home[min(both)]} can't play on both sides. If they are two people, add an initial to each."
        raise WinkeyeError("bad_game", message)
    return players


def checked_name(name: str) -> str:
    if _CONTROLS.search(name):
        raise WinkeyeError("bad_game", "A name has a line break or another hidden character in it. Type it afresh.")
    return name
