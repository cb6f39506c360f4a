"""An entry list as people keep it: typed lines, a chat's, or columns from a spreadsheet or a sign-up form."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.entries import columns as guess
from winkeye.rules.formats.entries.cells import AND, BRACKETED, figure_in, has_letters, is_blank, tidied
from winkeye.rules.formats.entries.columns import LEAST_RATING, MOST_RATING, NAMES, UNRATED, Holds
from winkeye.rules.formats.entries.rows import Rows, not_entries, refuse, rows_of
from winkeye.rules.formats.fields import LONGEST_TEXT
from winkeye.rules.tournaments.tournament import MOST_ENTRANTS, Team, team_text

NOVICE_RATING = 1400
# A handicap goes up by one at each of these, about the field's mean rating.
RATING_STEPS = (-325, -210, -100, 0, 100, 210, 325)
MOST_HANDICAP = len(RATING_STEPS)


@dataclass(frozen=True)
class Column:
    title: str
    cells: tuple[str, ...]
    holds: Holds | None
    """None if the organiser must say."""


@dataclass(frozen=True)
class Layout:
    rows: Rows
    """Of the entries, each with a cell for every column."""
    left_out: Mapping[int, str]
    """The other lines, but for headings."""
    columns: tuple[Column, ...]


@dataclass(frozen=True)
class EntryList:
    entrants: tuple[Team, ...]
    handicaps: dict[str, float]
    notes: tuple[str, ...]
    """What was left out or worked out, for the organiser to check."""
    lines: tuple[int, ...]
    """Each entrant's."""
    left_out: Mapping[int, str]
    """The lines that might have been entries."""
    mean_rating: float | None


@dataclass(frozen=True)
class _Entry:
    names: Team
    figures: dict[str, float]
    """Handicaps or ratings, which can be told apart by their size."""


def lay_out(text: str, is_entry: Mapping[int, bool] | None = None) -> Layout:
    """`is_entry` has the organiser's word on any lines."""
    rows, said = rows_of(text), is_entry or {}
    first = next((line for line, cells in rows.items() if sum(map(bool, cells)) > 1), 0)
    headings = [line for line, cells in rows.items() if not said.get(line) and guess.is_heading(cells, line == first)]
    # A title such as "Pairs" may stand over the real headings.
    heading = first if first in headings else next(iter(headings), 0)
    titles = rows.get(heading, [])
    if sum(map(bool, titles)) == 1 and first:
        titles = []
    below = {line: cells for line, cells in rows.items() if line > heading and cells != titles}
    others = not_entries(below, bool(first and titles)) | {line for line in rows if line < heading}
    others = {line for line in others | said.keys() if line in rows and not said.get(line)}
    entries = {line: cells for line, cells in rows.items() if line not in others and (line in below or said.get(line))}
    if not first or not titles:
        entries, titles = {line: guess.divided(cells) for line, cells in entries.items()}, []
    for line, cells in entries.items() if titles else ():
        if any(cells[len(titles) :]):
            refuse(line, "has more columns than the heading. Take out the extra comma or cell.")
    width = len(titles) or max(map(len, entries.values()), default=0)
    entries = {line: (cells + [""] * width)[:width] for line, cells in entries.items()}
    columns = [tuple(cells[place] for cells in entries.values()) for place in range(width)]
    kinds = guess.by_headings(titles) if titles else guess.by_contents(columns)
    return Layout(
        entries,
        {line: _line_text(rows[line]) for line in sorted(others)},
        tuple(
            Column(" ".join(title.split()), cells, kind if any(cells) else kind or Holds.OTHER)
            for title, cells, kind in zip(titles or [""] * width, columns, kinds, strict=True)
        ),
    )


def read_entry_list(
    text: str,
    holds: Sequence[Holds] | None = None,
    is_entry: Mapping[int, bool] | None = None,
    mean_rating: float | None = None,
) -> EntryList:
    """Raises `bad_entrants`, naming the line, for whatever could be read in two ways.

    `holds` is the organiser's word on each column, and `mean_rating` that of a field which these are joining.
    """
    layout = lay_out(text, is_entry)
    columns = _settled(layout, holds)
    notes = [
        f"The column “{each.title or next(filter(None, each.cells))}” is left out."
        for each in columns
        if each.holds is Holds.OTHER and (each.title or any(each.cells))
    ]
    if holds is None and [each.title for each in columns if each.holds is Holds.NAME] == ["", ""]:
        notes.append("The two columns of names are read as partners. If one is of clubs, leave it out.")
    by_line = {line: f"Line {line}, “{words}”, is left out." for line, words in layout.left_out.items()}
    entries = {}
    for line, cells in layout.rows.items():
        left_out = [part for cell in _under(cells, columns, *NAMES) for part in tidied(cell).left_out]
        if entry := _entry_in(line, cells, columns):
            entries[line] = entry
            by_line |= {line: f"On line {line}, “{' '.join(left_out)}” is left out."} if left_out else {}
        elif words := _line_text(cells):
            by_line[line] = f"Line {line}, “{words}”, is left out."
    notes += [by_line[line] for line in sorted(by_line)]
    entrants = tuple(entry.names for entry in entries.values())
    if not 1 <= len(entrants) <= MOST_ENTRANTS:
        count = f"There are {len(entrants) or 'no'} entrants"
        raise WinkeyeError(
            "bad_entrants", f"{count}. Give up to {MOST_ENTRANTS}, with a player or a pair on each line."
        )
    if any(len(names) == 2 for names in entrants):
        notes += [f"{names[0]} has no partner, and will play alone." for names in entrants if len(names) == 1]
    names = [name for entrant in entrants for name in entrant]
    if numbered := [name for name in names if re.search(r"\d", name)]:
        notes.append(f"“{numbered[0]}” is read as a name. Put a handicap or a rating in brackets.")
    figures = {name: figure for entry in entries.values() for name, figure in entry.figures.items()}
    if not any(figure >= LEAST_RATING for figure in figures.values()):
        return EntryList(entrants, figures, tuple(notes), tuple(entries), layout.left_out, None)
    if min(figures.values()) < LEAST_RATING:
        raise WinkeyeError("bad_entrants", "Some players have handicaps and some have ratings. Give only one kind.")
    if mean_rating is None and len(entrants) == 1:
        message = "A rating gives a handicap only in a field that was entered with ratings"
        raise WinkeyeError("bad_entrants", f"{message}. Give a handicap from 0 to {MOST_HANDICAP}, or the whole field.")
    ratings = {name: figures.get(name, NOVICE_RATING) for name in names}
    mean = mean_rating or sum(ratings.values()) / len(ratings)
    handicaps: dict[str, float] = {name: bisect_right(RATING_STEPS, each - mean) for name, each in ratings.items()}
    notes.append(f"Handicaps are worked out from the ratings. Anyone without one counts as {NOVICE_RATING}.")
    return EntryList(entrants, handicaps, tuple(notes), tuple(entries), layout.left_out, mean)


def _line_text(cells: Sequence[str]) -> str:
    return " ".join(" ".join(cells).split())


def _settled(layout: Layout, holds: Sequence[Holds] | None) -> list[Column]:
    columns = list(layout.columns)
    if holds is not None:
        if len(holds) != len(columns):
            raise WinkeyeError("bad_entrants", f"The list has {len(columns)} columns. Say what each of them holds.")
        return [Column(each.title, each.cells, kind) for each, kind in zip(columns, holds, strict=True)]
    unsure = [place for place, each in enumerate(columns) if each.holds is None]
    if unsure and (title := columns[unsure[0]].title):
        raise WinkeyeError("bad_entrants", f"The column “{title}” may or may not have players. Say what it holds.")
    if len(unsure) > 2 and len(layout.rows) == 1:
        refuse(min(layout.rows), f"seems to have {len(unsure)} names. Put each player or pair on a line of its own.")
    if unsure:
        line, cells = next((line, cells) for line, cells in layout.rows.items() if cells[unsure[-1]])
        refuse(
            line,
            f"“{', '.join(filter(None, cells))}” may be one name or two, or a name and something else. "
            "Say what each column holds, or put & between partners.",
        )
    return columns


def _under(cells: Sequence[str], columns: Sequence[Column], *kinds: Holds) -> list[str]:
    """The first player's cells first, so that "Handicap 2" is that of "Player 2" wherever it stands.

    Columns whose headings don't say whose they are follow the order of the names.
    """
    places = [place for place, column in enumerate(columns) if column.holds in kinds]
    seats = [guess.seat(columns[place].title) for place in places]
    named = [guess.seat(each.title) for each in columns if each.holds in (Holds.NAME, Holds.FIRST_NAME)]
    if len(set(seats)) == 1 and len(named) == len(places):
        seats = named
    return [cells[place] for _, place in sorted(zip(seats, places, strict=True))]


def _entry_in(line: int, cells: Sequence[str], columns: Sequence[Column]) -> _Entry | None:
    if any("\n" in cell for cell in _under(cells, columns, *NAMES)):
        refuse(line, "has a name of several lines. Look for a stray quotation mark or line break.")
    texts = [tidied(cell).text for cell in _under(cells, columns, Holds.NAME, Holds.FIRST_NAME)]
    if surnames := [tidied(cell).text for cell in _under(cells, columns, Holds.SURNAME)]:
        if len(texts) not in (0, len(surnames)):
            refuse(line, "has surnames that can't be matched to first names. Put each whole name in one column.")
        texts = [" ".join(parts).strip() for parts in zip(texts or [""] * len(surnames), surnames, strict=True)]
    if not any(map(has_letters, texts)):
        return None
    has_heading, is_rated = any(each.title for each in columns), any(each.holds is Holds.RATING for each in columns)
    figures = _under(cells, columns, Holds.HANDICAP, Holds.RATING)
    figures = ["" if is_blank(each) or (is_rated and each.lower() in UNRATED) else each for each in figures]
    if len(figures) == len(texts):
        figures = [figure for figure, text in zip(figures, texts, strict=True) if text]
    elif not has_heading:
        figures = list(filter(None, figures))
    entry = _entry(line, texts, figures)
    if has_heading and any(figures) and any((each >= LEAST_RATING) != is_rated for each in entry.figures.values()):
        wanted = f"a rating, such as {NOVICE_RATING}" if is_rated else f"a handicap from 0 to {MOST_HANDICAP}"
        refuse(line, f"has a number that doesn't fit its column. Give {wanted}, or leave it blank.")
    return entry


def _entry(line: int, texts: Sequence[str], written: Sequence[str]) -> _Entry:
    if any(mark in text for text in texts for mark in ";|"):
        refuse(line, "has its columns divided differently from the other lines. Put & between partners.")
    parts = [part.strip(" ,") for text in texts if text for part in AND.split(text)]
    names = tuple(" ".join(BRACKETED.sub(" ", part).split()) for part in parts)
    if not all(has_letters(name) and len(name) <= LONGEST_TEXT for name in names):
        refuse(line, f"has a name missing, or one of over {LONGEST_TEXT} letters. Give one name, or two with &.")
    if len(names) > 2:
        refuse(line, f"has {len(names)} names: {team_text(names)}. Give one or two, or leave a column out.")
    if len(written) < len(names):
        written = [each for cell in written for each in AND.split(cell)]
    if not any(written):
        written = [found[1] if (found := BRACKETED.search(part)) else "" for part in parts]
    elif len(written) != len(names):
        refuse(line, f"hasn't one number for each of {team_text(names)}. Give each their own handicap or rating.")
    figures = {}
    for name, text in zip(names, written, strict=True):
        if text:
            figure = figure_in(text)
            if figure is None or not (figure <= MOST_HANDICAP or LEAST_RATING <= figure <= MOST_RATING):
                refuse(line, f"gives “{text}” for {name}. Give a handicap from 0 to {MOST_HANDICAP}, or a rating.")
            figures[name] = figure
    return _Entry(names, figures)
