"""Telling the names in a cell from what people write round them."""

import re
import unicodedata
from dataclasses import dataclass

from winkeye.rules.words.notation import parse_points

AND = re.compile(r"\s*(?:[&/+\uff06]|\s(?:and|with)\s)\s*", re.I)
LABEL = re.compile(r"(?:pair|team|no\.?|#)? ?\d+[.):]?|[a-z][.)]|o", re.I)
BRACKETED = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]")

# A place that is kept empty, or a form's answer from someone who has no partner.
_NOBODY = (
    r"b\.?y\.?e\.?(?: ?\d| week| round)?|tb[acd]|#?n/?a|none|null|vacant|ghost|dummy|\?+"
    r"|(?:no|any) ?(?:one|body)|solo|alone|unknown|none yet"
    r"|(?:i(?:'m| am)? )?(?:no partner|not|don'?t|do not|haven'?t|needs?|looking|please)\b[^&/+]*"
)
_BLANK = re.compile(rf"[-–—]*|{_NOBODY}", re.I)
_NO_PARTNER = re.compile(rf"(?:{AND.pattern})(?:{_NOBODY})$|^(?:{_NOBODY})(?:{AND.pattern})", re.I)
_NUMBERING = re.compile(
    r"(?i:pair|team) ?\d+ ?[.):–-] ?|#?\d{1,3}(?:[.):]?\s+(?:[-–—]\s+)?|[.)](?!\d))|\(\d{1,3}\)\s*"
    # Without their fonts, Word's hollow bullet is an o, its tick a ü and its arrow an Ø.
    r"|[a-z]\)\s+|[oüØ]\s+(?=[A-Z])|@(?=\w)"
)
_CHECKBOX = re.compile(r"\[[ xX]?\]\s*")
_CONTACT = re.compile(
    r"[<(\[]?(?:(?:mailto:)?[^\s<>()\[\],;]+@[\w.-]+\.\w+|(?:https?://|www\.)\S+|(?<= )@\w+$"
    r"|\d{1,4}[/.-]\d\d?[/.-]\d{2,4}|\b\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?|(?<![\w/])\+?\d[\d ()-]{7,}\d)[>)\]]?"
    r"|[£$€] ?\d[\d.,]*|\d[\d.,]* ?€",
    re.I,
)
_STATUS = r"(?:not |un)?(?:paid|confirmed)|tb[ac]|maybe"
_REMARK = re.compile(rf"(?:^|[\s,:–—-]+)(?:{_STATUS})\.?$|^(?:yes|no|true|false|x)$| (?-i:x|yes)$", re.I)
_NAMED_FIGURE = re.compile(r"(?:h|hc|hcp|h'?cap|handicap|rating|elo)[ .:=]*(?=\d)", re.I)
# Emoji with their modifiers, a word processor's private bullets, and the marks of emphasis and doubt.
_SYMBOL_CATEGORIES, _SYMBOLS = ("So", "Sk", "Co", "Me", "Cn"), "*_~?!•◦‣·→>√§\ufe0e\ufe0f"
_JOINERS = "\u200c\u200d"


@dataclass(frozen=True)
class Cell:
    text: str
    """Its names, with any handicaps or ratings in brackets."""
    left_out: tuple[str, ...]
    is_item: bool
    """It began with a number or a bullet."""


def is_blank(text: str) -> bool:
    """Nobody is entered by it, as with BYE or TBC."""
    return _BLANK.fullmatch(text) is not None


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def figure_in(text: str) -> float | None:
    """A handicap or a rating, which may have a separator after its thousands."""
    if rating := re.fullmatch(r"([1-9])[,. ']?([0-9]{3})(?:[.,]([0-9]+))?", text):
        return float(f"{rating[1]}{rating[2]}.{rating[3] or 0}")
    return None if (points := parse_points(text)) is None else float(points)


def tidied(written: str) -> Cell:
    left_out: list[str] = []

    def drop(found: re.Match[str]) -> str:
        left_out.append(found[0].strip(" ,:–—-"))
        return " "

    def drop_remark(found: re.Match[str]) -> str:
        inside = _NAMED_FIGURE.sub("", found[1])
        return f" ({inside})" if re.fullmatch(r"[\d\W½¼¾⅓⅔]*[\d½¼¾⅓⅔] ?", inside) else drop(found)

    text = re.sub(r"^\d\ufe0f?\u20e3", "", written).lstrip("".join(filter(_is_symbol, written)) + _JOINERS + "-–— ")
    if numbering := _CHECKBOX.match(text) or (not _CONTACT.match(text) and _NUMBERING.match(text)):
        text = text[numbering.end() :]
    is_item = text != written
    text = _NO_PARTNER.sub(drop, BRACKETED.sub(drop_remark, _CONTACT.sub(drop, text)).strip())
    if symbols := "".join(filter(_is_symbol, text)):
        left_out.append(symbols)
        text = "".join(" " if _is_symbol(letter) else letter for letter in text)
    text = " ".join(filter(None, (word.strip(_JOINERS) for word in text.split())))
    text = _REMARK.sub(drop, text).strip(" ,:–—-")
    if text.startswith('"') and text.endswith('"'):
        text = text.strip('" ')
    if is_blank(text):
        return Cell("", (*filter(None, (*left_out, text)),), is_item)
    return Cell(text, tuple(filter(None, left_out)), is_item)


def _is_symbol(letter: str) -> bool:
    return letter in _SYMBOLS or unicodedata.category(letter) in _SYMBOL_CATEGORIES
