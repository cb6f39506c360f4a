"""SVG's elements, and the symbols that a diagram is made of."""

import math
import re
from dataclasses import dataclass
from enum import StrEnum
from xml.etree.ElementTree import Element

from winkeye.rules.equipment import Colour, Point, Size

BLACK, WHITE = "#000", "#fff"
FONT = "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif"
# Where a wink can't be to scale, its letter can still be read at these sizes.
SYMBOL_RADIUS = {Size.LARGE: 1.6, Size.SMALL: 1.25}
# XML can't hold these, even escaped.
_UNWRITABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Style(StrEnum):
    COLOUR = "colour"
    PRINT = "print"


@dataclass(frozen=True)
class Paint:
    face: str
    letter: str
    ring: bool = False


# In print a side's colours are both dark or both light, and a ring near the rim tells partners apart by a sliver.
PAINTS = {
    Style.COLOUR: {
        Colour.BLUE: Paint("#2563eb", WHITE),
        Colour.GREEN: Paint("#3ecf8e", BLACK),
        Colour.RED: Paint("#c81e36", WHITE, ring=True),
        Colour.YELLOW: Paint("#ffd23f", BLACK),
    },
    Style.PRINT: {
        Colour.BLUE: Paint(BLACK, WHITE),
        Colour.GREEN: Paint("#c4c4c4", BLACK),
        Colour.RED: Paint("#606060", WHITE, ring=True),
        Colour.YELLOW: Paint(WHITE, BLACK),
    },
}
FELTS = {Style.COLOUR: "#efece3", Style.PRINT: WHITE}


def element(tag: str, *children: Element, **attributes: str | float) -> Element:
    """An underscore in an attribute's name is a hyphen, or nothing at the end."""
    written = {
        name.rstrip("_").replace("_", "-"): value if isinstance(value, str) else f"{round(value, 2):g}"
        for name, value in attributes.items()
    }
    made = Element(tag, written)
    made.extend(children)
    return made


def with_text(made: Element, words: str) -> Element:
    made.text = _UNWRITABLE.sub(" ", words)
    return made


def moved(at: Point, *children: Element, **attributes: str | float) -> Element:
    return element("g", *children, transform=f"translate({at[0]:.2f} {at[1]:.2f})", **attributes)


def path(*points: Point, **attributes: str | float) -> Element:
    return element("path", d="M" + "L".join(f"{x:.2f} {y:.2f}" for x, y in points), **attributes)


def label(words: str, at: Point, size: float, **attributes: str | float) -> Element:
    """Centred on the point."""
    x, y = at
    return with_text(element("text", x=x, y=y + 0.36 * size, font_size=size, text_anchor="middle", **attributes), words)


def disc(colour: Colour, radius: float, style: Style, *, guessed: bool = False) -> Element:
    """Centred on the origin. Its white edge parts it from a wink beneath."""
    paint, dashes = PAINTS[style][colour], "0.5 0.4" if guessed else "none"
    ring = element("circle", r=0.76 * radius, fill="none", stroke=WHITE, stroke_width=0.09 * radius)
    return element(
        "g",
        element("circle", r=radius + 0.12, fill=WHITE),
        element("circle", r=radius - 0.09, fill=paint.face, stroke=BLACK, stroke_width=0.18, stroke_dasharray=dashes),
        *[ring] * paint.ring,
        label(colour[0].upper(), (0, 0), 1.15 * radius, fill=paint.letter, font_weight="bold"),
    )


def arrowhead(tip: Point, angle: float, length: float) -> Element:
    barbs = [
        (tip[0] - length * math.cos(angle + turn), tip[1] - length * math.sin(angle + turn)) for turn in (-0.4, 0.4)
    ]
    return path(barbs[0], tip, barbs[1], fill=BLACK)
