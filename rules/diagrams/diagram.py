"""A whole diagram, one column of a journal wide."""

from enum import StrEnum
from xml.etree.ElementTree import tostring

from winkeye.rules.diagrams.caption import LEADING, Caption, typeset
from winkeye.rules.diagrams.ink import FONT, WHITE, element, moved, with_text
from winkeye.rules.diagrams.plan import Plan

WIDTH, MARGIN = 80.0, 1.0


class Crop(StrEnum):
    PLAY = "play"
    MAT = "mat"


def diagram(plan: Plan, caption: Caption, crop: Crop) -> str:
    """SVG text. On the whole mat a wink is too small to read, so the play is enlarged beneath it."""
    inner, parts, y = WIDTH - 2 * MARGIN, [], MARGIN
    for draw in (plan.whole_mat, plan.play) if crop is Crop.MAT else (plan.play,):
        drawing, height = draw(inner)
        parts.append(moved((MARGIN, y), drawing))
        y += height + MARGIN
    for line in typeset(caption, plan.position, plan.style, inner):
        y += LEADING
        parts.append(moved((MARGIN, y - 1), line))
    height = round(y + MARGIN, 1)
    svg = element(
        "svg",
        with_text(element("title"), caption.title or "A tiddlywinks position"),
        element("rect", width=WIDTH, height=height, fill=WHITE),
        *parts,
        xmlns="http://www.w3.org/2000/svg",
        width=f"{WIDTH:g}mm",
        height=f"{height:g}mm",
        viewBox=f"0 0 {WIDTH:g} {height:g}",
        font_family=FONT,
    )
    return tostring(svg, encoding="unicode")
