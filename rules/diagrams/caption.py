"""The words under a diagram, with winks set among them."""

import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from winkeye.rules.diagrams.framing import places
from winkeye.rules.diagrams.ink import SYMBOL_RADIUS, Style, disc, element, moved, with_text
from winkeye.rules.equipment import Colour
from winkeye.rules.piles import levels, piles
from winkeye.rules.position import FULL_SET, Position, State, Wink
from winkeye.rules.scoring import tiddlies
from winkeye.rules.sides import Side

SIZE, LEADING = 2.5, 3.8
_ASIDE = {State.POTTED: "potted", State.UNPLAYED: "unplayed", State.UNSEEN: "not seen"}


@dataclass(frozen=True)
class Caption:
    title: str = ""
    note: str = ""
    standing: str = ""
    players: Mapping[Colour, str] = field(default_factory=dict)
    ranges: Mapping[Colour, tuple[int, int]] = field(default_factory=dict)
    """The least and most tiddlies that any doubts allow."""
    has_counts: bool = True
    """False where nobody has seen the winks, or a typed result outranks them."""


def typeset(caption: Caption, position: Position, style: Style, width: float) -> list[Element]:
    """Each line, with its baseline at 0."""
    return [
        *(_text(each, 0, font_weight="bold") for each in _wrapped(caption.title, width / 1.15)),
        *(_text(each, 0, font_style="italic") for each in _wrapped(caption.note, width)),
        *(_text(each, 0) for each in _wrapped(caption.standing, width)),
        *(line for side in Side for c in side.colours for line in _colour(c, caption, position, style, width)),
        *_key(position, style, width),
    ]


def _colour(colour: Colour, caption: Caption, position: Position, style: Style, width: float) -> Iterator[Element]:
    count, drawn = tiddlies(position)[colour], places(position)
    least, most = caption.ranges.get(colour, (count, count))
    counts = [(position.count(colour, state), words) for state, words in _ASIDE.items()]
    counts.append((sum(w.in_play and w.id not in drawn for w in position.winks_of(colour)), "with no known place"))
    name = colour.capitalize() + (f", {caption.players[colour]}" if colour in caption.players else "")
    words = f"{name}: {count} {'tiddly' if count == 1 else 'tiddlies'}" + f" (or {least} to {most})" * (least < most)
    aside = ", ".join(f"{number} {what}" for number, what in counts if number)
    words = f"{words}; {aside}" if aside else words
    first, *rest = _wrapped(words if caption.has_counts else name, width - 4.4)
    yield element("g", _symbol(FULL_SET[f"{colour}-1"], 0, style), _text(first, 4.4))
    yield from (_text(each, 4.4) for each in rest)


def _key(position: Position, style: Style, width: float) -> Iterator[Element]:
    """Who is on whom in each pile, from the top down, since a wink may be wholly hidden in the drawing."""
    height, parts, x = levels(position), list[Element](), 0.0
    for number, pile in enumerate(piles(position), 1):
        downwards = sorted(pile, key=lambda wink_id: (-height[wink_id], wink_id))
        clauses: list[list[Wink | str]] = [
            [position.wink(over), "on", *map(position.wink, unders)]
            for over in downwards
            if (unders := position.follow_through(over))
        ]
        clauses[0].insert(0, f"Pile {number}:")
        for n, clause in enumerate(clauses):
            needed = sum(map(_advance, (item for each in (clauses if n == 0 else [clause]) for item in each)))
            if parts and x + needed + (2 * len(clauses) if n == 0 else 0) > width:
                yield element("g", *parts)
                parts, x = [], 0.0 if n == 0 else _advance(f"Pile {number}:")
            for item in clause:
                parts.append(_text(item, x) if isinstance(item, str) else _symbol(item, x, style))
                x += _advance(item)
            parts += [_text(",", x - 0.5)] if clause is not clauses[-1] else []
            x += 2
        x += 2
    if parts:
        yield element("g", *parts)


def _advance(item: Wink | str) -> float:
    return _width(item) + 0.6 if isinstance(item, str) else 2 * SYMBOL_RADIUS[item.size] + 0.6


def _symbol(wink: Wink, x: float, style: Style) -> Element:
    radius = SYMBOL_RADIUS[wink.size]
    return moved((x + radius, -0.35 * SIZE), disc(wink.colour, radius, style))


def _text(words: str, x: float, **attributes: str) -> Element:
    return with_text(element("text", x=x, font_size=SIZE, **attributes), words)


def _width(words: str) -> float:
    """SVG doesn't wrap, and the reader's font isn't known, so this errs on the wide side."""

    def ems(letter: str) -> float:
        if letter in "MWmw@%" or unicodedata.east_asian_width(letter) in "WF":
            return 1.0
        return 0.34 if letter in " ijl.,:;'!|" else 0.42 if letter in "ftr()" else 0.76 if letter.isupper() else 0.63

    return SIZE * sum(map(ems, words))


def _wrapped(words: str, width: float) -> list[str]:
    """A word that is wider than a line is broken."""
    lines: list[str] = []
    for word in words.split():
        if lines and _width(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
            continue
        lines.append("")
        for letter in word:
            lines += [""] * (_width(lines[-1] + letter) > width)
            lines[-1] += letter
    return lines
