"""What the observations add up to, whichever hypothesis is true. Discs are matched to their places once, here."""

import math
from collections import deque
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from winkeye.following import costs
from winkeye.readings.observations import REGION_CELL_MM, Disc, Lapse, Observation, Region
from winkeye.rules.equipment import POT_BASE_RADIUS_MM, POT_RIM_RADIUS_MM, Colour, Mat, Point, Size
from winkeye.rules.landing import density_in_play

# A disc that is read again within this of where it was is the same disc.
_SAME_PLACE_MM = 1.5
_LATEST_LOOK_WEIGHT = 0.6
# Least squares understates a centre's error, and parallax adds to it.
_ERROR_SCALE, _LEAST_ERROR_MM, _ERROR_UNDER_A_WINK_MM = 2.0, 0.35, 0.6
# Unplayed winks are set down close to their baseline.
_BASELINE_MARGIN_MM = 4.0
# A player moves unplayed winks about by as much as this.
_CORNER_MM = 150.0
_CHANGE_CELL_MM = 3.0
# Some 20 seconds' worth, which is as far back as a shot is told afresh.
_REMEMBERED_VIEWS = 100


@dataclass(frozen=True)
class PooledOdds:
    """Log odds from several looks at one thing. Looks share their errors, so only the plainest each way counts."""

    most: float = 0.0
    least: float = 0.0

    @property
    def odds(self) -> float:
        return self.most + self.least

    def with_look(self, odds: float) -> "PooledOdds":
        return self if self.least <= odds <= self.most else PooledOdds(max(self.most, odds), min(self.least, odds))


@dataclass(eq=False)
class Track:
    """One disc, through all its readings."""

    number: int
    disc: Disc
    odds: float
    in_corner: bool
    first_s: float
    seen_s: float
    """When it was last in clear view."""
    bare_s: float = -math.inf
    """When its place was last seen to be bare felt."""
    still_s: tuple[float, float] = (-math.inf, -math.inf)
    """From when until when the picture of its place was seen not to change, just before it came."""
    is_hidden: bool = False
    is_covered: bool = False
    is_twin: bool = False
    """It overlaps a plainer disc of its colour, and may be that one read twice."""
    gone_s: float | None = None
    """When its place was first read without it."""

    @property
    def surprise(self) -> float:
        """The cost of its being no wink."""
        most = costs.MOST_FOR_A_TWIN if self.is_twin else costs.MOST_FOR_A_DISC
        return min(max(costs.DISC_WEIGHT * self.odds, 0.0), most)

    @property
    def error_mm(self) -> float:
        return max(_ERROR_SCALE * self.disc.error_mm, _LEAST_ERROR_MM) + _ERROR_UNDER_A_WINK_MM * self.is_covered

    def cost_as(self, colour: Colour, size: Size) -> float:
        disc, most = self.disc, costs.MOST_FOR_A_COVERED_SIZE if self.is_covered else costs.MOST_FOR_A_SIZE
        cost = 0.0 if size is disc.size else min(costs.SIZE_WEIGHT * max(disc.size_odds, 0), most)
        return cost if colour is disc.colour else cost + 1 + costs.DISC_WEIGHT * max(disc.colour_odds, 0)


@dataclass(eq=False)
class View:
    mat: Mat
    latest: Observation
    tracks: list[Track] = field(default_factory=list)
    by_colour: dict[Colour, list[Track]] = field(default_factory=dict)
    """Those in the field, under each colour that they may have."""
    overlaps: dict[tuple[Track, Track], tuple[float, float]] = field(default_factory=dict)
    """By the upper and the lower: the log odds that they touch, and of that order."""
    has_news: bool = True
    """Whether the latest observation differs from the one before in more than where hands are."""
    lapse_s: float = -math.inf
    """When frames were last missing."""
    came_home_s: dict[Colour, float] = field(default_factory=dict)
    """When a disc of each colour last appeared in a corner."""
    waiting: dict[Colour, list[Track]] = field(default_factory=dict)
    """The unplayed discs of each colour whose corner is in clear view."""

    def __post_init__(self) -> None:
        self._numbers = count()
        self._corners_mm: dict[Colour, Point] = {}
        self._hidden: deque[tuple[float, Region, float]] = deque(maxlen=_REMEMBERED_VIEWS)
        self._half = np.array([self.mat.length_mm, self.mat.width_mm]) / 2 + 30
        self._changed_s = np.full((2 * self._half / _CHANGE_CELL_MM).astype(int) + 1, -math.inf)
        self._changed_before_s = self._changed_s.copy()

    @property
    def time_s(self) -> float:
        return self.latest.time_s

    def take(self, observation: Observation) -> None:
        was, self.latest = self.latest, observation
        same = replace(observation, time_s=was.time_s, hidden=was.hidden, hidden_discs=was.hidden_discs, changed=())
        self.has_news = same != replace(was, changed=()) or observation is was
        if observation.lapse in (Lapse.BLINK, Lapse.LEAP):
            self.lapse_s = observation.time_s
        if observation.changed:
            cells = ((np.array(observation.changed) + self._half) / _CHANGE_CELL_MM).astype(int)
            at = tuple(cells.clip(0, np.array(self._changed_s.shape) - 1).T)
            self._changed_before_s[at], self._changed_s[at] = self._changed_s[at], observation.time_s
        if observation.discs != was.discs or not self.by_colour:
            self._follow_discs(observation)
        for track in self.tracks:
            track.is_hidden = track.disc.key in observation.hidden_discs
            track.seen_s = track.seen_s if track.is_hidden else observation.time_s
        self._look_in_corners()
        self._hidden.appendleft((observation.time_s, observation.hidden, _hidden_chance(observation)))

    def is_hidden(self, mm: Point, radius_mm: float) -> bool:
        return self.latest.hidden.touches(mm, 0.7 * radius_mm)

    def has_changed(self, mm: Point, radius_mm: float, since_s: float) -> bool:
        """Whether the picture has, round a place. While frames were missing, anything may have."""
        return self.lapse_s >= since_s or bool((self._changed_s[self._cells(mm, radius_mm)] > since_s).any())

    def hidden_chance(self, since_s: float) -> float:
        """That a wink which was played at that time lies where nothing has been seen since."""
        return min((chance for time_s, _, chance in self._hidden if time_s >= since_s), default=self._hidden[0][2])

    def _look_in_corners(self) -> None:
        discs = sorted((t for t in self.tracks if t.in_corner and t.odds > 0), key=lambda track: track.odds)
        self._corners_mm |= {track.disc.colour: track.disc.mm for track in discs}
        clear = (colour for colour, mm in self._corners_mm.items() if not self.is_hidden(mm, _CORNER_MM))
        self.waiting = {colour: [track for track in discs if track.disc.colour is colour] for colour in clear}

    def _cells(self, mm: Point, radius_mm: float) -> tuple[slice, slice]:
        (left, bottom), reach = (self._half + mm - radius_mm) / _CHANGE_CELL_MM, 2 * radius_mm / _CHANGE_CELL_MM + 1
        return slice(max(int(left), 0), int(left + reach)), slice(max(int(bottom), 0), int(bottom + reach))

    def _new_track(self, disc: Disc) -> Track:
        """The disc may have been there all along if the picture is as it was, or if it was covered."""
        radius_mm, now_s = disc.size.radius_mm, self.time_s
        track = Track(next(self._numbers), disc, disc.odds, not is_in_play(disc, self.mat), now_s, now_s)
        clear = (time_s for time_s, hidden, _ in self._hidden if not hidden.touches(disc.mm, radius_mm))
        if not self.has_changed(disc.mm, radius_mm, clear_s := next(clear, -math.inf)):
            return track
        cells = self._cells(disc.mm, radius_mm)
        changes_s = np.append(self._changed_s[cells], self._changed_before_s[cells])
        track.still_s = float(changes_s[changes_s <= clear_s].max(initial=self.lapse_s)), clear_s
        covers = [(other.disc.mm, other.disc.size.radius_mm) for other in self.tracks]
        covers += [(self.latest.pot.rim_mm, POT_RIM_RADIUS_MM), *self.latest.squidgers]
        if not any(math.dist(mm, disc.mm) < max(its_mm, radius_mm) for mm, its_mm in covers):
            track.bare_s = clear_s
        return track

    def _is_same(self, track: Track, disc: Disc) -> bool:
        was = track.disc
        is_alike = was.size is disc.size or not self.has_changed(disc.mm, 0, track.seen_s)
        return was.colour is disc.colour and math.dist(was.mm, disc.mm) < _SAME_PLACE_MM and is_alike

    def _could_stay(self, disc: Disc) -> bool:
        """Potted winks are sometimes read as discs on the mat. One over the edge is off, or is a resting fingertip."""
        is_over_the_edge = self.mat.inside_edge_mm(disc.mm) < disc.size.radius_mm and is_in_play(disc, self.mat)
        return math.dist(disc.mm, self.latest.pot.base_mm) > POT_BASE_RADIUS_MM and not is_over_the_edge

    def _follow_discs(self, observation: Observation) -> None:
        discs = [disc for disc in observation.discs if self._could_stay(disc)]
        keys, now_s = {disc.key for disc in discs}, observation.time_s
        by_key = {track.disc.key: track for track in self.tracks if track.disc.key in keys}
        reread = [track for track in self.tracks if track.disc.key not in keys]
        for disc in sorted((disc for disc in discs if disc.key not in by_key), key=lambda disc: -disc.odds):
            near = (track for track in reread if self._is_same(track, disc))
            if track := max(near, key=lambda track: track.odds, default=None):
                reread.remove(track)
                # Earlier looks were at something else, if the picture has changed since.
                weight = 1 if self.has_changed(disc.mm, 0, track.seen_s) else _LATEST_LOOK_WEIGHT
                track.disc, track.odds = disc, track.odds + weight * (disc.odds - track.odds)
            else:
                track = self._new_track(disc)
                self.came_home_s |= {disc.colour: now_s} if track.in_corner else {}
            by_key[disc.key] = track
        for track in reread:
            track.gone_s = now_s
        self.tracks = list(by_key.values())
        self.overlaps = {
            (by_key[each.over], by_key[each.under]): (each.touch_odds, each.order_odds)
            for each in observation.overlaps
            if each.over in by_key and each.under in by_key
        }
        covered = {under for (_, under), (touch, _) in self.overlaps.items() if touch > 0}
        self.by_colour = {colour: [] for colour in Colour}
        for track in self.tracks:
            track.is_covered = track in covered or track.odds < 0
            likes = (t.disc for t in self.tracks if t.disc.colour is track.disc.colour and t.odds > track.odds)
            track.is_twin = any(
                math.dist(disc.mm, track.disc.mm) < disc.size.radius_mm + _SAME_PLACE_MM for disc in likes
            )
            for colour in filter(None, () if track.in_corner else (track.disc.colour, track.disc.next_colour)):
                self.by_colour[colour].append(track)


def is_in_play(disc: Disc, mat: Mat) -> bool:
    return mat.behind_baseline_mm(disc.mm) <= -_BASELINE_MARGIN_MM


def _hidden_chance(observation: Observation) -> float:
    runs, pot_mm = np.reshape(observation.hidden.runs, (-1, 3)), observation.pot.base_mm
    middles_mm = np.column_stack([runs[:, 1:].mean(axis=1), runs[:, 0] + 0.5]) * REGION_CELL_MM
    densities = [density_in_play(math.dist(mm, pot_mm)) for mm in middles_mm.tolist()]
    return float(np.diff(runs[:, 1:]).ravel() @ densities) * REGION_CELL_MM**2
