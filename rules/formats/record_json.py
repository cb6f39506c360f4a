"""The JSON of a record."""

from dataclasses import replace
from typing import Annotated, NotRequired

from typing_extensions import TypedDict

from winkeye.rules.equipment import Colour
from winkeye.rules.formats.event_json import EventJson, event_to_json, read_colour, read_event
from winkeye.rules.formats.fields import Field
from winkeye.rules.formats.shapes import About, Json
from winkeye.rules.play.clock import LONGEST_LIMIT_S, Mode
from winkeye.rules.play.events import Event
from winkeye.rules.play.record import Note, Record

FIRST_FORMAT, FORMAT = 1, 3


class NoteJson(TypedDict):
    text: str
    star: bool


class RecordedNoteJson(NoteJson):
    event: int


class RecordJson(TypedDict):
    """Other fields are kept as they came."""

    format: int
    uid: NotRequired[Annotated[str, About("Names the game wherever its record goes, through every correction.")]]
    mode: Mode
    first: Colour | None
    players: NotRequired[dict[Colour, str]]
    match: NotRequired[str | None]
    void: NotRequired[bool]
    limit_s: NotRequired[float]
    notes: NotRequired[list[RecordedNoteJson]]
    events: list[EventJson]


_KNOWN = tuple(RecordJson.__annotations__)
# The format in which each name got its meaning. An older record's field of that name is kept under another.
_SINCE = {"void": 2, "limit_s": 2, "uid": 3, "notes": 3}


def record_to_json(record: Record) -> Json:
    """What `record_from_json` reads.

    >>> winkeye.record_to_json(winkeye.Record())
    {'format': 3, 'mode': 'pairs', 'first': None, 'events': []}
    """
    data: Json = {
        "format": FORMAT,
        "mode": record.mode.value,
        "first": record.first.value if record.first else None,
    }
    if record.uid:
        data["uid"] = record.uid
    if record.players:
        data["players"] = {colour.value: record.players[colour] for colour in Colour if colour in record.players}
    if record.match:
        data["match"] = record.match
    data |= {name: value for name, value in record.extras.items() if name not in _KNOWN}
    if record.void:
        data["void"] = True
    if record.limit_s:
        data["limit_s"] = record.limit_s
    if record.notes:
        data["notes"] = [{"event": index, **note_to_json(record.notes[index])} for index in sorted(record.notes)]
    return data | {"events": [event_to_json(event) for event in record.events]}


def record_from_json(data: object) -> Record:
    """Checks each event by itself; `replay` checks that they fit together. Errors: `bad_record`, `bad_position`.

    >>> record = winkeye.record_from_json({"format": 3, "mode": "singles", "first": "red", "events": []})
    >>> print(record.first)
    red
    """
    field = Field(data, "bad_record", "The record")
    _check_format(field["format"])
    written = field["format"].whole_number()
    too_old = [name for name, since in _SINCE.items() if written < since]
    renamed = {f"format_{written}_{name}": field[name].plain() for name in too_old if name in field.members()}
    heading = Record(
        mode=field["mode"].choice(Mode),
        first=field["first"].optional(read_colour),
        players=field["players"].optional(read_players) or {},
        match=field["match"].optional(Field.text) or None,
        extras=field.extras(_KNOWN) | renamed,
        void="void" not in too_old and field["void"].value is True,
        limit_s=None if "limit_s" in too_old else field["limit_s"].optional(read_limit),
        uid=None if "uid" in too_old else field["uid"].optional(Field.text) or None,
        notes={} if "notes" in too_old else field["notes"].optional(_read_notes) or {},
    )
    events: list[Event] = []
    for index, item in enumerate(field["events"].items()):
        last_s = events[-1].time_s if events else 0.0
        events.append(read_event(Field(item.value, field.code, f"Event {index}"), revision_time_s=last_s))
    return replace(heading, events=tuple(events))


def note_to_json(note: Note) -> NoteJson:
    return {"text": note.text, "star": note.star}


def read_note(field: Field) -> Note:
    """Its text is made one line."""
    return Note(
        " ".join((field["text"].optional(Field.text) or "").split()), bool(field["star"].optional(Field.boolean))
    )


def _read_notes(field: Field) -> dict[int, Note]:
    notes = {item["event"].whole_number(): read_note(item) for item in field.items()}
    return {index: note for index, note in notes.items() if note.text or note.star}


def read_players(field: Field) -> dict[Colour, str]:
    """Names by colour. A blank name is no name."""
    names = {read_colour(replace(field, value=key)): field[key].optional(Field.text) for key in field.members()}
    return {colour: name for colour, name in names.items() if name}


def read_limit(field: Field) -> float:
    if not 0 < field.number() <= LONGEST_LIMIT_S:
        field.expected("a time limit in seconds, above 0 and at most a day")
    return field.number()


def _check_format(field: Field) -> None:
    if field.value is None or field.whole_number() < FIRST_FORMAT:
        field.expected(f"{FORMAT}, which marks a file as a game record")
    if field.whole_number() > FORMAT:
        field.refuse(f"format {field.value} is newer than {FORMAT}, which this version reads. Upgrade winkeye.")
