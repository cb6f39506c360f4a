"""A game's mode and names, as a scorer gives them."""

from dataclasses import replace
from typing import Annotated

from pydantic import StringConstraints
from typing_extensions import TypedDict

from winkeye.rules.equipment import Colour
from winkeye.rules.formats.event_json import read_colour
from winkeye.rules.formats.fields import LONGEST_TEXT, Field
from winkeye.rules.formats.record_json import read_players
from winkeye.rules.formats.shapes import About
from winkeye.rules.play.clock import Mode
from winkeye.rules.play.record import Record

Name = Annotated[str, StringConstraints(max_length=LONGEST_TEXT)]


class NamesJson(TypedDict, total=False):
    """A field that is left out stays as it was, and so does a colour. A blank name removes one."""

    players: dict[Colour, Name | None] | None
    match: Name | None


class NewGameJson(NamesJson, total=False):
    mode: Annotated[Mode, About("Pairs, if it is left out.")]
    first: Annotated[Colour | None, About("The winner of the squidge-off, if it is over.")]


def new_heading(data: object) -> Record:
    field = Field(data, "bad_game", "The game")
    mode = field["mode"].optional(lambda given: given.choice(Mode))
    return renamed(Record(mode or Mode.PAIRS, field["first"].optional(read_colour)), data)


def renamed(heading: Record, data: object) -> Record:
    """What is left out stays as it was. A blank name removes one."""
    field = Field(data, "bad_game", "The game")
    given = field["players"].optional(read_players) or {}
    mentioned = {read_colour(replace(field, value=key)) for key in field["players"].optional(Field.members) or ()}
    kept = {colour: name for colour, name in heading.players.items() if colour not in mentioned}
    match = field["match"].optional(Field.text) if "match" in field.members() else heading.match
    return replace(heading, players=kept | given, match=match or None)
