"""The JSON of what is understood of an entry list."""

from typing import Annotated

from typing_extensions import TypedDict

from winkeye.rules.formats.entries.columns import Holds
from winkeye.rules.formats.entry_list import EntryList, Layout
from winkeye.rules.formats.shapes import About
from winkeye.rules.match import without_handicap
from winkeye.rules.tournaments.tournament import Format, doubled, entry_problem

EXAMPLES = 3


class LineJson(TypedDict):
    line: int
    text: str


class EntryListJson(TypedDict):
    entrants: list[list[str]]
    lines: Annotated[list[int], About("Each entrant's, from 1.")]
    handicaps: dict[str, float]
    mean_rating: Annotated[float | None, About("What the handicaps were worked out about, if from ratings.")]
    doubled: list[str]
    without_handicap: list[str]
    notes: list[str]
    left_out: Annotated[list[LineJson], About("Lines that were taken for titles or remarks, or were asked out.")]
    problem: Annotated[str | None, About("Why a draw in the `format` that was given would be refused.")]


class ColumnJson(TypedDict):
    title: str
    examples: list[str]
    holds: Annotated[Holds | None, About("Null if the list can't be read until it is said.")]


def entry_list_to_json(entries: EntryList, format_: Format | None) -> EntryListJson:
    names = [name for entrant in entries.entrants for name in entrant]
    return {
        "entrants": [list(entrant) for entrant in entries.entrants],
        "lines": list(entries.lines),
        "handicaps": entries.handicaps,
        "mean_rating": entries.mean_rating,
        "doubled": doubled(entries.entrants),
        "without_handicap": without_handicap(names, entries.handicaps) if entries.handicaps else [],
        "notes": list(entries.notes),
        "left_out": [{"line": line, "text": text} for line, text in entries.left_out.items()],
        "problem": entry_problem(format_, entries.entrants, len(entries.entrants)) if format_ else None,
    }


def columns_to_json(layout: Layout) -> list[ColumnJson]:
    return [
        {"title": each.title, "examples": list(filter(None, each.cells))[:EXAMPLES], "holds": each.holds}
        for each in layout.columns
    ]
