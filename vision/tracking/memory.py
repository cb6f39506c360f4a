"""What is believed of all 24 winks, seen or not, and how the mat looked when that was last brought up to date."""

from dataclasses import dataclass, replace

from winkeye.calibration.geometry import Calibration, Image, Points
from winkeye.readings.reading import Reading
from winkeye.rules.equipment import POT_HEIGHT_MM, TOURNAMENT_MAT, WINK_THICKNESS_MM, Mat, Point
from winkeye.rules.position import OPENING_POSITION, Position, State, Wink
from winkeye.vision.piles.sightings import Sighting
from winkeye.vision.tracking.pot_watch import PotSight

# A wink that went off is put back 22 mm inside the edge, or a little further to keep clear of others.
PUT_BACK_WITHIN_MM = 60.0


@dataclass(frozen=True, eq=False)
class Memory:
    reading: Reading
    """With every doubt, even one that changes no count until the pile is opened."""
    calibration: Calibration
    origin_mm: Points
    """Where the pot stood, which the winks' places are measured from."""
    in_pot: PotSight | None = None
    picture: Image | None = None
    """As `Mosaic.picture`. There is none after a restart, and then anything may have moved."""
    ruled: frozenset[str] = frozenset()
    """Winks of which a person has had the last word. It stands until they move."""
    strays: tuple[Sighting, ...] = ()
    """Discs like winks that the set has no room for."""
    on_trust: frozenset[str] = frozenset()
    """Winks that the last shot seems to have potted. Who plays next will show, so nobody is asked yet."""

    @property
    def position(self) -> Position:
        return self.reading.position

    @property
    def mat(self) -> Mat:
        return self.calibration.mat or TOURNAMENT_MAT

    @property
    def is_home(self) -> bool:
        return all(wink.state is State.UNPLAYED for wink in self.position.winks)

    @property
    def places_in_doubt(self) -> list[Points]:
        """Where another look may close a doubt. A wink with no place may be in the pot."""
        winks = [self.position.wink(wink_id) for doubt in self.reading.doubts for wink_id in doubt.winks]
        rim_mm = self.calibration.apparent_mm(self.origin_mm, POT_HEIGHT_MM)
        return [self.apparent_mm(wink) if wink.mm else rim_mm for wink in winks]

    def on_mat_mm(self, mm: Point) -> Points:
        """From the middle of the mat, not from the pot."""
        return self.origin_mm + mm

    def is_in_corner(self, on_mat_mm: Points) -> bool:
        return self.mat.behind_baseline_mm((on_mat_mm[0], on_mat_mm[1])) > 0

    def is_by_the_edge(self, on_mat_mm: Points) -> bool:
        """Of the field of play, where a wink that went off is put back."""
        x, y = on_mat_mm
        return min(self.mat.inside_edge_mm((x, y)), -self.mat.behind_baseline_mm((x, y))) < PUT_BACK_WITHIN_MM

    def apparent_mm(self, wink: Wink) -> Points:
        """Where a wink with a known place seems to be, against the felt."""
        assert wink.mm
        height_mm = WINK_THICKNESS_MM * (0.5 + 0.7 * min(len(self.position.follow_through(wink.id)), 3))
        return self.calibration.apparent_mm(self.on_mat_mm(wink.mm), height_mm)

    def with_pixels(self, wink: Wink) -> Wink:
        if wink.mm is None or wink.state is State.POTTED:
            return wink
        column, row = self.calibration.to_pixels(self.apparent_mm(wink), WINK_THICKNESS_MM / 2)[0]
        return replace(wink, pixel=(float(column), float(row)))

    def at(self, wink: Wink, sighting: Sighting) -> Wink:
        """The wink, taken to be the one that was seen."""
        x, y = (sighting.mm - self.origin_mm).tolist()
        state = State.UNPLAYED if self.is_in_corner(sighting.mm) else State.FREE
        column, row = sighting.pixel.tolist()
        return replace(wink, state=state, seen=True, mm=(x, y), pixel=(column, row))

    def measured_from(self, origin_mm: Points) -> "Memory":
        """For a pot that has been put down somewhere else. No wink has moved."""
        x, y = (self.origin_mm - origin_mm).tolist()
        winks = tuple(replace(w, mm=(w.mm[0] + x, w.mm[1] + y)) if w.mm else w for w in self.position.winks)
        return replace(self, origin_mm=origin_mm, reading=self.reading.updated(Position(winks, self.position.squops)))

    def seen_by(self, calibration: Calibration) -> "Memory":
        """For a camera that has been moved."""
        memory = replace(self, calibration=calibration)
        position = Position(tuple(map(memory.with_pixels, self.position.winks)), self.position.squops)
        return replace(memory, reading=replace(self.reading, position=position))

    def cleared(self) -> "Memory":
        """With every wink somewhere in its corner."""
        return Memory(Reading(OPENING_POSITION), self.calibration, self.origin_mm)
