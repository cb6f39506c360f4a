"""An entry list as people keep it: typed lines, or columns from a spreadsheet."""

import csv
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NoReturn

from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.fields import LONGEST_TEXT
from winkeye.rules.tournaments.tournament import Team, team_text
from winkeye.rules.words.notation import parse_points

NOVICE_RATING = 1400
# A handicap goes up by one at each of these, about the field's mean rating.
RATING_STEPS = (-325, -210, -100, 0, 100, 210, 325)
MOST_HANDICAP = len(RATING_STEPS)
LEAST_RATING, MOST_RATING = 500, 4000


class _Column(Enum):
    """What a heading may say, once its numbers and punctuation are gone."""

    HANDICAP = r".*\b(handicaps?|h ?caps?|hcp|hc)\b.*"
    RATING = r".*\b(ratings?|elo)\b.*"
    FORENAME = r"((player|partner) )?(first ?name|forename|given name)"
    SURNAME = r"((player|partner) )?(last ?name|surname|family name)"
    NAME = r"((first|second|full) )?(player|partner|name|entrant|competitor)s?( s)?( names?)?( one| two| a| b)?"
    PAIR = r"(pair|team|partnership)s?( names?)?"


_AND = re.compile(r"\s*(?:[&/+\uff06]|\s(?:and|with)\s)\s*", re.I)
_LABEL = re.compile(r"(?:pair|team)? ?\d+[.):]?", re.I)
_NUMBERING = re.compile(r"^(?:(?i:pair|team) ?\d+ ?[.):–-] ?|\d{1,3}[.):]?\s+|\d{1,3}[.)]|[-*•–]\s+)")
_BRACKETED = re.compile(r"(.*?)\s*[(\[]([^()\[\]]*\d[^()\[\]]*)[)\]]")
_NOT_AN_ENTRY = re.compile(r"#.*|sep=.?|(grand |sub)?totals?\b.*|[\W_]*", re.I)
_BLANK = re.compile(r"[-–—?]*|n/?a|#n/a|none|null|tb[acd]", re.I)
# Invisible marks go, and an apostrophe is the same whether a phone or a keyboard typed it.
_TIDYING = str.maketrans("’", "'", "\ufeff\u200b\u200e\u200f\u2060\u00ad\x1a")


@dataclass(frozen=True)
class EntryList:
    entrants: tuple[Team, ...]
    handicaps: dict[str, float]
    notes: tuple[str, ...]
    """What was left out or worked out, for the organiser to check."""


@dataclass(frozen=True)
class _Entry:
    names: Team
    figures: dict[str, float]
    """Handicaps or ratings, which can be told apart by their size."""


def read_entry_list(text: str) -> EntryList:
    """Raises `bad_entrants`, naming the line, for whatever could be read in two ways."""
    delimiter, rows = _rows(text)
    heading = next((line for line, cells in rows.items() if _is_heading(cells)), 0)
    titles = rows.get(heading, [])
    columns = _columns(titles)
    notes = [
        f"The column “{title}” is left out." for title, kind in zip(titles, columns, strict=True) if title and not kind
    ]
    entries = []
    for line, cells in rows.items():
        if line < heading or _NOT_AN_ENTRY.fullmatch(next(filter(None, cells))):
            notes.append(f"Line {line}, “{' '.join(filter(None, cells))}”, is left out.")
        elif cells != titles:
            entry = _under_headings(line, cells, columns, titles) if heading else _unheaded(line, cells, delimiter)
            entries.append(entry)
    if not entries:
        raise WinkeyeError("bad_entrants", "There are no entrants. Give one player or pair on each line.")
    if any(len(entry.names) == 2 for entry in entries):
        notes += [
            f"{entry.names[0]} has no partner, and will play alone." for entry in entries if len(entry.names) == 1
        ]
    names = [name for entry in entries for name in entry.names]
    if numbered := [name for name in names if re.search(r"\d", name)]:
        notes.append(
            f"“{numbered[0]}” is read as a name. Put a handicap or a rating in brackets, and take out a title."
        )
    figures = {name: figure for entry in entries for name, figure in entry.figures.items()}
    if any(figure >= LEAST_RATING for figure in figures.values()):
        if min(figures.values()) < LEAST_RATING:
            raise WinkeyeError("bad_entrants", "Some players have handicaps and some have ratings. Give only one kind.")
        figures = handicaps_from_ratings({name: figures.get(name, NOVICE_RATING) for name in names})
        notes.append(f"Handicaps are worked out from the ratings. Anyone without one counts as {NOVICE_RATING}.")
    return EntryList(tuple(entry.names for entry in entries), figures, tuple(notes))


def handicaps_from_ratings(ratings: dict[str, float]) -> dict[str, float]:
    mean = sum(ratings.values()) / len(ratings)
    return {name: bisect_right(RATING_STEPS, rating - mean) for name, rating in ratings.items()}


def _rows(text: str) -> tuple[str, dict[int, list[str]]]:
    """The delimiter, and the cells of each line that has any, by its number."""
    if re.search("[\ufffd\0-\x08\x1b]", text):
        raise WinkeyeError("bad_entrants", "Some letters are garbled. Open the list, copy it and paste it here.")
    lines = unicodedata.normalize("NFC", text).translate(_TIDYING).splitlines(keepends=True)
    inner = [line.strip() for line in lines]
    delimiter = max("\t;|,", key=lambda mark: sum(mark in line for line in inner))
    reader, rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), {}
    try:
        for cells in reader:
            if any("\n" in cell.strip() for cell in cells):
                _refuse(reader.line_num, "ends a cell of several lines. Look for a stray quotation mark or line break.")
            if any(tidy := [" ".join(cell.split()) for cell in cells]):
                rows[reader.line_num] = tidy
    except csv.Error:
        _refuse(reader.line_num, "can't be split into columns. Look for a stray quotation mark.")
    return delimiter, rows


def _kind(title: str) -> _Column | None:
    words = " ".join(re.sub(r"[\W\d_]+", " ", title).lower().split())
    return next((kind for kind in _Column if re.fullmatch(kind.value, words)), None)


def _is_heading(cells: Sequence[str]) -> bool:
    """A row with a number in it, or a numbered pair or "Player 3", is an entry."""
    titles = [cell for cell in cells if _kind(cell) not in (None, _Column.HANDICAP, _Column.RATING)]
    if _LABEL.fullmatch(cells[0]):
        return False
    if len(list(filter(None, cells))) == 1:
        return bool(titles) and not re.search(r"\d| [ab]$", titles[0], re.I)
    is_numbered_past_two = any(re.search(r"[03-9]|\d\d", title) for title in titles)
    return bool(titles) and not is_numbered_past_two and not any(_figure(cell) is not None for cell in cells)


def _columns(titles: Sequence[str]) -> list[_Column | None]:
    """A pair's own name or number, and ratings, give way to players' names and handicaps."""
    kinds = [_kind(title) for title in titles]
    has_players = _Column.NAME in kinds or _Column.SURNAME in kinds
    spare = [*[_Column.PAIR] * has_players, *[_Column.RATING] * (_Column.HANDICAP in kinds)]
    return [None if kind in spare else kind for kind in kinds]


def _under_headings(line: int, cells: list[str], columns: Sequence[_Column | None], titles: Sequence[str]) -> _Entry:
    if any(cells[len(columns) :]):
        _refuse(line, "has more columns than the heading. Take out the extra comma or cell.")
    cells = ["" if _BLANK.fullmatch(cell) else cell for cell in cells] + [""] * len(columns)

    def under(*kinds: _Column) -> list[str]:
        """Numbered columns go by their numbers, so that "Handicap 2" is that of "Player 2" wherever it stands."""
        places = [place for place, kind in enumerate(columns) if kind in kinds]
        return [cells[place] for place in sorted(places, key=lambda place: re.findall(r"\d", titles[place]))]

    texts = under(_Column.NAME, _Column.PAIR, _Column.FORENAME)
    if surnames := under(_Column.SURNAME):
        if len(texts) not in (0, len(surnames)):
            _refuse(line, "has surnames that can't be matched to first names. Put each whole name in one column.")
        texts = [" ".join(parts).strip() for parts in zip(texts or [""] * len(surnames), surnames, strict=True)]
    figures = under(_Column.HANDICAP, _Column.RATING)
    if len(figures) == len(texts):
        figures = [figure for figure, text in zip(figures, texts, strict=True) if text]
    is_rated = _Column.RATING in columns
    entry = _entry(
        line, texts, ["" if is_rated and each.lower() in ("novice", "unrated") else each for each in figures]
    )
    if any((figure >= LEAST_RATING) != is_rated for figure in entry.figures.values()):
        wanted = f"a rating, such as {NOVICE_RATING}" if is_rated else f"a handicap from 0 to {MOST_HANDICAP}"
        _refuse(line, f"has a number that doesn't fit its column. Give {wanted}, or leave it blank.")
    return entry


def _unheaded(line: int, cells: list[str], delimiter: str) -> _Entry:
    cells = [cell for cell in cells if not _BLANK.fullmatch(cell)]
    if len(cells) > 1 and _LABEL.fullmatch(cells[0]):
        cells = cells[1:]
    texts = [cell for cell in cells if re.search(r"[^\W\d_]", cell)]
    if delimiter == "," and len(texts) > 1 and any(" " not in text for text in texts):
        _refuse(line, f"“{', '.join(texts)}” may be one name or two. Put & between partners, and first names first.")
    return _entry(line, texts, [cell for cell in cells if cell not in texts])


def _entry(line: int, texts: Sequence[str], written: Sequence[str]) -> _Entry:
    if any(mark in text for text in texts for mark in ";|"):
        _refuse(line, "has its columns divided differently from the other lines. Put & between partners.")
    parts = [part.strip(" ,") for text in texts if text for part in _AND.split(_NUMBERING.sub("", text))]
    bracketed = [_BRACKETED.fullmatch(part) for part in parts]
    names = tuple(found[1] if found else part for found, part in zip(bracketed, parts, strict=True))
    if not names or not all(re.search(r"[^\W\d_]", name) and len(name) <= LONGEST_TEXT for name in names):
        _refuse(line, f"has a name missing, or one of over {LONGEST_TEXT} letters. Give one name, or two with &.")
    if len(names) > 2:
        _refuse(line, f"has {len(names)} names: {team_text(names)}. Give one or two, or give the columns headings.")
    if len(written) < len(names):
        written = [each for cell in written for each in _AND.split(cell)]
    if not any(written):
        written = [found[2] if found else "" for found in bracketed]
    elif len(written) != len(names):
        _refuse(line, f"hasn't one number for each of {team_text(names)}. Give each their own handicap or rating.")
    figures = {}
    for name, text in zip(names, written, strict=True):
        if text:
            figure = _figure(text)
            if figure is None or not (figure <= MOST_HANDICAP or LEAST_RATING <= figure <= MOST_RATING):
                _refuse(line, f"gives “{text}” for {name}. Give a handicap from 0 to {MOST_HANDICAP}, or a rating.")
            figures[name] = figure
    return _Entry(names, figures)


def _figure(text: str) -> float | None:
    """A rating may have a separator after its thousands."""
    if rating := re.fullmatch(r"([1-9])[,. ']?([0-9]{3})(?:[.,]([0-9]+))?", text):
        return float(f"{rating[1]}{rating[2]}.{rating[3] or 0}")
    return None if (points := parse_points(text)) is None else float(points)


def _refuse(line: int, problem: str) -> NoReturn:
    raise WinkeyeError("bad_entrants", f"Line {line} {problem}")
