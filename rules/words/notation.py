"""Scores as players write them: 4⅔–2⅓, 6*–1*, 7¾ to −¾."""

import re
from fractions import Fraction

from winkeye.rules.scoring import Score

_GLYPHS = {
    Fraction(value): glyph
    for value, glyph in zip(
        ("1/2", "1/3", "2/3", "1/4", "3/4", "1/6", "5/6", "1/8", "3/8", "5/8", "7/8"), "½⅓⅔¼¾⅙⅚⅛⅜⅝⅞", strict=True
    )
}


def points_text(points: Fraction) -> str:
    """Anything but halves, thirds, quarters and sixths is a decimal."""
    whole, part = divmod(abs(points), 1)
    sign = "−" if points < 0 else ""
    if not part:
        return f"{sign}{whole}"
    if 12 % part.denominator == 0 and part in _GLYPHS:
        return f"{sign}{whole or ''}{_GLYPHS[part]}"
    return f"{sign}{float(abs(points)):.2f}"


def score_text(score: Score) -> str:
    """Blue and red first. A star marks a pot-out.

    >>> winkeye.score_text(winkeye.parse_score("5.5-1.5"))
    '5½–1½'
    """
    both = (score.blue_red, score.green_yellow)
    star = "*" if score.pot_out else ""
    return (" to " if min(both) < 0 else "–").join(points_text(points) + star for points in both)


def parse_points(text: str) -> Fraction | None:
    """Reads 4, 4.5, 4,5, 4½, 4 2/3, 14/3 and 4.67."""
    for value, glyph in _GLYPHS.items():
        text = text.replace(glyph, f" {value}")
    text = text.strip().replace(",", ".")
    if not re.fullmatch(r"[0-9]{1,3}|[0-9]{0,3}\.[0-9]{1,16}|([0-9]{1,3} +)?[0-9]{1,3}/[1-9][0-9]?", text):
        return None
    points = sum(map(Fraction, text.split()), Fraction(0))
    thirds = Fraction(round(3 * points), 3)
    is_rounded = "." in text and thirds.denominator == 3 and abs(points - thirds) < Fraction(1, 100)
    return thirds if is_rounded else points


def parse_score(text: str) -> Score | None:
    """Reads a game's score as it is written or typed: 4⅔–2⅓, 4 2/3 - 2 1/3, 6*-1*.

    >>> print(winkeye.parse_score("4 2/3 - 2 1/3").blue_red)
    14/3
    """
    match [parse_points(half) for half in re.split(r"[-–—−:]| to ", text.replace("*", ""))]:
        case [Fraction() as blue_red, Fraction() as green_yellow]:
            return Score(blue_red, green_yellow, pot_out="*" in text)
    return None
