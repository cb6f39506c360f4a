"""An entry list's lines as cells, and which lines are no entries."""

import csv
import re
import unicodedata
from collections.abc import Mapping
from typing import NoReturn

from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.entries.cells import AND, BRACKETED, LABEL, has_letters, tidied

Rows = Mapping[int, list[str]]
"""The cells of each line that has any, by its number."""

_APOSTROPHES = str.maketrans("\u2018\u2019\u02bc\u00b4`", "'''''")
_HELD_COMMA = "\x01"
_NOT_AN_ENTRY = re.compile(
    r"#(?!\d).*|sep=.?|(grand |sub)?totals?\b.*|sent from my .*|\d+ (players|pairs|entrants|entries)\b.*"
    r"|(group|division|pool|section) \w\w?:?",
    re.I,
)
_CROSSED_OUT = re.compile(r"[\d\W]*~[^~]+~+|.*[(\[–—-] ?(withdrawn|withdrew|cancelled|dropped out|reserve)\W*", re.I)
_ALIGNED = re.compile(r"(?<=\w) {3,}(?=\w)")
_TITLE = re.compile(
    r"\b(singles|pairs|doubles|tournament|championships?|trophy|cup|open|league|round robin|all.play.all"
    r"|(tiddly)?winks?|^the|^who|match|handicap|challenge|competition|event"
    r"|entrants|entries|entry|players|names|list|sign.?ups?|night|(mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|\d\d?(st|nd|rd|th)? (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*|(?<=[^\W\d] )20\d\d)\b",
    re.I,
)
_END_OF_ENTRIES = re.compile(
    r"(reserves?|wait(ing)? ?list|withdrawn|not (playing|coming)|apologies"
    r"|(many )?thanks|cheers|(kind |best )?regards|best wishes)\W*",
    re.I,
)
# More words than this are a sentence. "Maria del Carmen de la Cruz" has six.
_LONGEST_NAME = 6


def refuse(line: int, problem: str) -> NoReturn:
    raise WinkeyeError("bad_entrants", f"Line {line} {problem}")


def rows_of(text: str) -> Rows:
    if re.search("[\ufffd\0-\x08\x1b]", text):
        raise WinkeyeError("bad_entrants", "Some letters are garbled. Open the list, copy it and paste it here.")
    text = "".join(filter(_is_visible, unicodedata.normalize("NFC", re.sub("[\v\f]", "\n", text)))).translate(
        _APOSTROPHES
    )
    lines = [_with_commas_held(line) + "\n" for line in text.splitlines()]
    if not re.search("[\t;|,]", text):
        lines = [_ALIGNED.sub("\t", line) for line in lines]
    delimiter = max("\t;|,", key=lambda mark: sum(mark in line.strip() for line in lines))
    reader, rows, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), {}, 1
    try:
        for cells in reader:
            # A cell may have several lines, but one that swallows what looks like a row has lost its closing quote.
            swallowed = [later for cell in cells for later in cell.strip().split("\n")[1:]]
            if any(later.count(delimiter) >= len(cells) - 1 for later in swallowed):
                refuse(line, "begins a cell of several lines. Look for a stray quotation mark or line break.")
            tidy = [re.sub(r"[^\S\n]+", " ", cell.replace(_HELD_COMMA, ",")).strip() for cell in cells]
            if any(tidy):
                rows[line] = tidy
            line = reader.line_num + 1
    except csv.Error:
        refuse(line, "can't be split into columns. Look for a stray quotation mark.")
    return rows


def not_entries(rows: Rows, has_heading: bool) -> set[int]:
    """Totals, comments, reserves and those who are crossed out; and in a typed list its titles and its chat."""
    firsts = {line: next(filter(None, cells)) for line, cells in rows.items()}
    found = {line for line, first in firsts.items() if _NOT_AN_ENTRY.fullmatch(first) or _CROSSED_OUT.fullmatch(first)}
    if ends := [line for line, first in firsts.items() if _END_OF_ENTRIES.fullmatch(first)]:
        found.update(line for line in rows if line >= ends[0])
    if has_heading:
        return found
    items = [line for line, first in firsts.items() if _is_item(first, rows[line])]
    is_itemised, has_begun = len(items) >= 2 and 2 * len(items) >= len(rows) - len(found), False
    for line in sorted(rows.keys() - found):
        text = BRACKETED.sub("", tidied(firsts[line]).text)
        is_prose = firsts[line].endswith(":") or any(len(name.split()) > _LONGEST_NAME for name in AND.split(text))
        is_title = not has_begun and (is_itemised or _TITLE.search(firsts[line]) or _stands_apart(line, firsts))
        is_chat = is_itemised and any(name.split()[-1][0].islower() for name in AND.split(text) if name.split())
        if line in items:
            has_begun = True
        elif is_prose or is_title or is_chat:
            found.add(line)
        else:
            has_begun |= has_letters(text)
    return found


def _stands_apart(line: int, firsts: Mapping[int, str]) -> bool:
    """Underlined, or over a blank line and an unbroken list whose entries are all of another shape."""
    if line + 1 in firsts:
        return re.fullmatch(r"[=_*—-]{3,}", firsts[line + 1]) is not None
    below = [later for later in firsts if later > line]
    shape, *others = ([len(name.split()) for name in AND.split(tidied(firsts[each]).text)] for each in (line, *below))
    return len(shape) == 1 and len(below) > 1 and below[-1] - below[0] < len(below) and shape not in others


def _is_item(first: str, cells: list[str]) -> bool:
    """Numbered or bulleted, in its first cell or by one. A title in stars or between emoji is neither."""
    if not has_letters(first) or LABEL.fullmatch(first):
        return any(has_letters(cell) for cell in cells if cell != first)
    return tidied(first).is_item and first[0] != first[-1]


def _with_commas_held(line: str) -> str:
    """One inside brackets divides no columns."""
    return re.sub(r'\([^()"]*\)', lambda found: found[0].replace(",", _HELD_COMMA), line)


def _is_visible(letter: str) -> bool:
    """Joiners are kept, since some scripts need them."""
    return letter in "\t\n\r\x85\u200c\u200d" or unicodedata.category(letter) not in ("Cc", "Cf", "Cs")
