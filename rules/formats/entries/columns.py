"""What each column of an entry list holds, where its heading or its cells leave no doubt."""

import re
from collections.abc import Sequence
from enum import StrEnum
from itertools import dropwhile

from winkeye.rules.formats.entries.cells import AND, BRACKETED, LABEL, figure_in, has_letters, tidied

LEAST_RATING, MOST_RATING = 500, 4000
UNRATED = ("novice", "unrated")


class Holds(StrEnum):
    NAME = "name"
    FIRST_NAME = "first_name"
    SURNAME = "surname"
    HANDICAP = "handicap"
    RATING = "rating"
    OTHER = "other"


NAMES = (Holds.NAME, Holds.FIRST_NAME, Holds.SURNAME)

# What a heading may say, once its numbers, its punctuation and a form's politeness are gone.
_POLITENESS = re.compile(
    r"\b(first and (last|surname)|your|the|of|s|please|enter|give|what|who|is|full|if any|if applicable|if known"
    r"|if you have one|optional|required|preferred|playing|doubles|one|two|a|b)\b"
)
_PERSON = r"((first|second) )?(player|partner|entrant|competitor|participant|attendee|member|team ?mate)s?"
_HEADINGS = {
    Holds.HANDICAP: r".*\b(handicaps?|h ?caps?|hcp|hc)\b.*",
    Holds.RATING: r".*\b(ratings?|elo)\b.*",
    Holds.FIRST_NAME: rf"({_PERSON} )?(first ?name|forename|given name|name first)",
    Holds.SURNAME: rf"({_PERSON} )?(last ?name|surname|family name|name last)",
    Holds.NAME: rf"{_PERSON}( names?)?|names?( {_PERSON})?",
}
_PAIR = r"(pair|team|partnership)s?( names?)?"
_OTHER = r"(e ?mail( address)?|(tele)?phone( number)?|mobile|club|college|comments?|notes?|timestamp|username)"
_ABOUT_NAMES = re.compile(r"\b(names?|players?|partners?|who|with)\b")
_CLUB = re.compile(r"\b(club|college|university|uni|school|society|association|town|city|hall|winks|st|new)\b", re.I)
_DIVIDER = re.compile(r" [-–—] |: ")
# A slash joins partners, but one word after a whole name is as likely to be a club.
_SLASHED = re.compile(r"((?=[^/]* \w)[^/]+)/ ?([^\W\d]+)")


def is_heading(cells: Sequence[str], is_first: bool) -> bool:
    """A row with a number in it, or a numbered pair or "Player 3", is an entry. `is_first` of the rows with columns."""
    titles = [cell for cell in cells if _holds(cell) in NAMES or re.fullmatch(_PAIR, _words(cell))]
    if LABEL.fullmatch(cells[0]) or any(figure_in(cell) is not None for cell in cells):
        return False
    if len(list(filter(None, cells))) == 1:
        return bool(titles) and not re.search(r"\d| [ab]$|:$", titles[0], re.I)
    if any(re.search(r"[03-9]|\d\d", title) for title in titles[:2]):
        return False
    known = (re.fullmatch(f"{_OTHER}|handicap|rating", _words(cell)) for cell in cells)
    return bool(titles) or (is_first and any(known))


def by_headings(titles: Sequence[str]) -> list[Holds | None]:
    """None where it is in doubt. A pair's own name, and ratings, give way to players' names and handicaps."""
    kinds = [_holds(title) for title in titles]
    has_players, has_handicaps = any(kind in NAMES for kind in kinds), Holds.HANDICAP in kinds
    for place, title in enumerate(titles):
        if re.fullmatch(_PAIR, _words(title)):
            kinds[place] = Holds.OTHER if has_players else Holds.NAME
        elif kinds[place] is Holds.RATING and has_handicaps:
            kinds[place] = Holds.OTHER
    named = [title for title, kind in zip(titles, kinds, strict=True) if kind in NAMES]
    if sum(kind in (Holds.NAME, Holds.FIRST_NAME) for kind in kinds) > 2:
        return [None if kind in NAMES else kind for kind in kinds]
    if all("partner" in title.lower() and not re.search(r"\d|partners", title, re.I) for title in named):
        # The entrant's own name is under a heading that isn't understood.
        return [
            None if kind is Holds.OTHER and not re.search(_OTHER, _words(title)) else kind
            for title, kind in zip(titles, kinds, strict=True)
        ]
    return kinds


def seat(title: str) -> tuple[str, bool]:
    """Sorts the headings of a pair's first player before its second's."""
    return re.sub(r"\D", "", title), bool(re.search(r"partner|mate|\b(second|two|b)\b", title, re.I))


def divided(cells: Sequence[str]) -> list[str]:
    """For a list with no headings, where a dash divides columns too, and an indent or a bullet is no column."""
    cells = list(dropwhile(lambda cell: not any(map(str.isalnum, cell)), cells))
    return [part for cell in cells for part in _parts(cell)]


def by_contents(columns: Sequence[Sequence[str]]) -> list[Holds | None]:
    """For columns with no headings. Two of text are partners only if both are of whole names, and none is repeated."""
    texts = [[text for cell in column if (text := tidied(cell).text)] for column in columns]
    kinds: list[Holds | None] = []
    for place, (column, cells) in enumerate(zip(columns, texts, strict=True)):
        parts = [
            part for cell in column if tidied(cell).text for part in ([cell] if figure_in(cell) else AND.split(cell))
        ]
        figures = [figure_in(part) for part in parts if part.lower() not in UNRATED]
        if not cells or (place == 0 and len(columns) > 1 and all(LABEL.fullmatch(cell) for cell in column if cell)):
            kinds.append(Holds.OTHER)
        elif figures and None not in figures:
            kinds.append(Holds.RATING if max(filter(None, figures), default=0) >= LEAST_RATING else Holds.HANDICAP)
        else:
            kinds.append(Holds.NAME if any(map(has_letters, cells)) else None)
    named = [cells for cells, kind in zip(texts, kinds, strict=True) if kind is Holds.NAME]
    names = [BRACKETED.sub("", cell) for cells in named for cell in cells]
    are_whole = all(" " in name and not AND.search(name) and not _CLUB.search(name) for name in names)
    are_alike = len({word[0].islower() for name in names for word in name.split()[-1:]}) == 1
    if len(named) < 2 or (len(named) == 2 and are_whole and are_alike and len(set(names)) == len(names)):
        return kinds
    return [None if kind is Holds.NAME else kind for kind in kinds]


def _parts(cell: str) -> Sequence[str]:
    text = tidied(cell).text
    if slashed := _SLASHED.fullmatch(text):
        return [part.strip() for part in slashed.groups()]
    return _DIVIDER.split(text) if _DIVIDER.search(text) and not BRACKETED.search(cell) else [cell]


def _words(title: str) -> str:
    plain = " ".join(re.sub(r"[\W\d_]+", " ", title).lower().split())
    return " ".join(_POLITENESS.sub("", plain).split())


def _holds(title: str) -> Holds | None:
    words = _words(title)
    if kind := next((kind for kind, pattern in _HEADINGS.items() if re.fullmatch(pattern, words)), None):
        return kind
    return None if _ABOUT_NAMES.search(title.lower()) and not re.search(_OTHER, words) else Holds.OTHER
