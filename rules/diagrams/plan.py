"""The mat from above: the play to scale, and the whole mat with the play marked on it."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from xml.etree.ElementTree import Element

from winkeye.rules.diagrams.framing import Frame, flipped, places, the_play
from winkeye.rules.diagrams.ink import (
    BLACK,
    FELTS,
    SYMBOL_RADIUS,
    WHITE,
    Style,
    arrowhead,
    disc,
    element,
    label,
    moved,
    path,
)
from winkeye.rules.diagrams.pointers import BOTTOM, LEFT, MARGIN, RIGHT, TOP, Edge, exit_of, pointers
from winkeye.rules.equipment import BASELINE_FROM_CORNER_MM, POT_RIM_RADIUS_MM, Mat, Point
from winkeye.rules.movement import Move
from winkeye.rules.piles import levels, piles
from winkeye.rules.position import Position, State, Wink

PENCIL = "#777"
RINGS_MM = (100, 200, 300)


@dataclass(frozen=True)
class View:
    frame: Frame
    width: float

    @property
    def scale(self) -> float:
        return self.width / self.frame.width_mm

    @property
    def height(self) -> float:
        return self.frame.height_mm * self.scale

    def on_paper(self, point: Point) -> Point:
        return (point[0] - self.frame.left_mm) * self.scale, (point[1] - self.frame.top_mm) * self.scale

    def box(self, frame: Frame, **attributes: str | float) -> Element:
        x, y = self.on_paper((frame.left_mm, frame.top_mm))
        size = {"width": frame.width_mm * self.scale, "height": frame.height_mm * self.scale}
        return element("rect", x=x, y=y, **size, **attributes)


@dataclass(frozen=True)
class Plan:
    position: Position
    moves: Sequence[Move]
    doubted: Collection[str]
    mat: Mat
    style: Style

    def play(self, width: float) -> tuple[Element, float]:
        """The drawing and its height. Winks beyond it are pointed to from its margins."""
        beyond: dict[Edge, list[tuple[Wink, Point, Point]]] = {}
        for wink in (wink for wink in self._upwards if wink.in_play and not self._is_near(wink)):
            edge, leaves = exit_of(self._play, self._at[wink.id])
            beyond.setdefault(edge, []).append((wink, self._at[wink.id], leaves))
        left, right, top, bottom = (MARGIN * (edge in beyond) for edge in (LEFT, RIGHT, TOP, BOTTOM))
        view = View(self._play, width - left - right)
        parts = [self._to_scale(view)]
        for edge, winks in beyond.items():
            leaving = [(wink, at, view.on_paper(leaves)) for wink, at, leaves in winks]
            parts += pointers(edge, leaving, (view.width, view.height), self.style)
        return moved((left, top), *parts), top + view.height + bottom

    def _to_scale(self, view: View) -> Element:
        near = [wink for wink in self._upwards if self._is_near(wink)]
        taken = [(view.on_paper(self._at[wink.id]), wink.size.radius_mm * view.scale) for wink in near]
        taken.append((view.on_paper((0, 0)), POT_RIM_RADIUS_MM * view.scale))
        parts = [
            *self._felt(view),
            *self._rings(view, taken),
            self._pot(view),
            *(self._wink(wink, *spot) for wink, spot in zip(near, taken, strict=False)),
            *self._laps(view),
            *self._arrows(view),
            *self._marks(view, taken),
            view.box(view.frame, fill="none", stroke=BLACK, stroke_width=0.5),
        ]
        return element("svg", *parts, width=view.width, height=view.height)

    def whole_mat(self, width: float) -> tuple[Element, float]:
        """Winks in the play are to scale, since they are enlarged below. The others are symbols."""
        view, parts, taken = View(Frame.of_mat(self.mat), width), [], list[tuple[Point, float]]()
        for wink in self._upwards:
            at, radius = view.on_paper(self._at[wink.id]), wink.size.radius_mm * view.scale
            if self._is_near(wink):
                parts.append(element("circle", cx=at[0], cy=at[1], r=radius, fill=BLACK))
            else:
                taken.append((_clear_spot(at, SYMBOL_RADIUS[wink.size], taken, view), SYMBOL_RADIUS[wink.size]))
                parts += [path(at, taken[-1][0], stroke=BLACK, stroke_width=0.12)] if wink.in_play else []
                parts.append(self._wink(wink, *taken[-1]))
        x, y = view.on_paper((0, 0))
        pot = element(
            "circle", cx=x, cy=y, r=POT_RIM_RADIUS_MM * view.scale, fill=WHITE, stroke=BLACK, stroke_width=0.3
        )
        window = view.box(self._play, fill="none", stroke=BLACK, stroke_width=0.2, stroke_dasharray="0.8 0.5")
        drawn = [*self._felt(view), pot, window, *self._arrows(view), *parts]
        return element("svg", *drawn, width=width, height=view.height), view.height

    @cached_property
    def _at(self) -> dict[str, Point]:
        return places(self.position)

    @cached_property
    def _play(self) -> Frame:
        return the_play(self.position, self.moves)

    @cached_property
    def _upwards(self) -> list[Wink]:
        height = levels(self.position)
        return sorted((wink for wink in self.position.winks if wink.id in self._at), key=lambda wink: height[wink.id])

    def _is_near(self, wink: Wink) -> bool:
        return wink.id in self._at and self._play.holds(self._at[wink.id], wink.size.radius_mm / 2)

    def _felt(self, view: View) -> Iterator[Element]:
        x, y = self.mat.length_mm / 2, self.mat.width_mm / 2
        reach = BASELINE_FROM_CORNER_MM * math.hypot(x, y)
        yield view.box(Frame.of_mat(self.mat), fill=FELTS[self.style], stroke=BLACK, stroke_width=0.4)
        for a, b in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
            ends = (a * (x - reach / x), b * y), (a * x, b * (y - reach / y))
            yield path(*map(view.on_paper, ends), stroke=PENCIL, stroke_width=0.15)

    def _rings(self, view: View, taken: Sequence[tuple[Point, float]]) -> Iterator[Element]:
        x, y = view.on_paper((0, 0))
        for ring_mm in (each for each in RINGS_MM if each < self.mat.width_mm / 2):
            radius = ring_mm * view.scale
            yield element("circle", cx=x, cy=y, r=radius, fill="none", stroke=PENCIL, stroke_width=0.1)
            spots = ((x, y - radius + 1.4), (x, y + radius - 1.4), (x - radius + 3.4, y), (x + radius - 3.4, y))
            inside = [spot for spot in spots if 4 < spot[0] < view.width - 4 and 2 < spot[1] < view.height - 2]
            clear = [spot for spot in inside if all(math.dist(spot, at) > 5.5 + other for at, other in taken)]
            yield from (label(f"{ring_mm // 10} cm", spot, 1.9, fill=PENCIL) for spot in clear[:1])

    def _pot(self, view: View) -> Element:
        """Its winks are shrunk so that all of them show."""
        rim, potted = POT_RIM_RADIUS_MM * view.scale, [w for w in self.position.winks if w.state is State.POTTED]
        across = math.ceil(math.sqrt(len(potted))) or 1
        step = min(0.7 * rim, 1.35 * rim / across)
        parts = [element("circle", r=rim, fill=WHITE, stroke=BLACK, stroke_width=0.6)]
        for n, wink in enumerate(potted):
            row, column = divmod(n, across)
            in_row, rows = min(across, len(potted) - row * across), math.ceil(len(potted) / across)
            parts.append(
                self._wink(wink, ((column - (in_row - 1) / 2) * step, (row - (rows - 1) / 2) * step), step / 2)
            )
        return moved(view.on_paper((0, 0)), *parts, *[label("pot", (0, 0), 2.2)] * (not potted))

    def _wink(self, wink: Wink, at: Point, radius: float) -> Element:
        return moved(at, disc(wink.colour, radius, self.style, guessed=wink.in_play and not wink.mm), class_="wink")

    def _laps(self, view: View) -> Iterator[Element]:
        """In a cycle no order of painting is right, so the last overlap is painted again by itself."""
        height = levels(self.position)
        for n, squop in enumerate(self.position.squops):
            over, under = self.position.wink(squop.over), self.position.wink(squop.under)
            if height[over.id] <= height[under.id] and self._is_near(over) and self._is_near(under):
                x, y = view.on_paper(self._at[under.id])
                clip = element("circle", cx=x, cy=y, r=under.size.radius_mm * view.scale + 0.15)
                face = disc(over.colour, over.size.radius_mm * view.scale, self.style)
                yield element("clipPath", clip, id=f"lap-{n}")
                yield element("g", moved(view.on_paper(self._at[over.id]), face), clip_path=f"url(#lap-{n})")

    def _arrows(self, view: View) -> Iterator[Element]:
        """A wink that was only jogged has none."""
        for was, now in self.moves:
            is_potted = now.state is State.POTTED
            if not was.mm or was.state is State.POTTED or not (is_potted or (now.mm and now.id in self._at)):
                continue
            start, end = view.on_paper(flipped(was.mm)), view.on_paper((0, 0) if is_potted else self._at[now.id])
            radius = was.size.radius_mm * view.scale
            short = max(SYMBOL_RADIUS[now.size], POT_RIM_RADIUS_MM * view.scale if is_potted else radius) + 0.3
            if math.dist(start, end) > radius + short + 1.5:
                angle = math.atan2(end[1] - start[1], end[0] - start[0])
                tail, neck, tip = (
                    _along(start, angle, radius),
                    _along(end, angle, -short - 1),
                    _along(end, angle, -short),
                )
                dashes: dict[str, str | float] = {"stroke_width": 0.15, "stroke_dasharray": "0.5 0.4"}
                origin = element("circle", cx=start[0], cy=start[1], r=radius, fill="none", stroke=BLACK, **dashes)
                shaft = path(tail, neck, stroke=BLACK, stroke_width=0.3)
                yield element("g", origin, shaft, arrowhead(tip, angle, 1.9), class_="shot")

    def _marks(self, view: View, taken: list[tuple[Point, float]]) -> Iterator[Element]:
        """Each pile's number in the key, and a question mark for each wink in doubt."""
        marks = [(str(number), min(pile)) for number, pile in enumerate(piles(self.position), 1)]
        for words, wink_id in (*marks, *(("?", each) for each in sorted(self.doubted) if each in self._at)):
            if self._is_near(self.position.wink(wink_id)):
                taken.append((_clear_spot(view.on_paper(self._at[wink_id]), 1.3, taken, view), 1.3))
                yield label(words, taken[-1][0], 2.7, font_weight="bold")


def _along(point: Point, angle: float, length: float) -> Point:
    return point[0] + length * math.cos(angle), point[1] + length * math.sin(angle)


def _clear_spot(wish: Point, radius: float, taken: Sequence[tuple[Point, float]], view: View) -> Point:
    """The nearest place on the paper where a circle touches none of those that are there already."""
    for spot in (_along(wish, n * math.pi / 8, 0.6 * ring) for ring in range(30) for n in range(16 if ring else 1)):
        is_on_paper = min(spot[0], spot[1], view.width - spot[0], view.height - spot[1]) >= radius + 0.2
        if is_on_paper and all(math.dist(spot, at) >= radius + other + 0.1 for at, other in taken):
            return spot
    return wish
