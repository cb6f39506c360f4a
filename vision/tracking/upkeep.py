"""Keeps the mat found and the winks remembered, through knocks to the camera and changes of light."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from winkeye.calibration.geometry import Calibration, Image
from winkeye.calibration.palette import Palette
from winkeye.calibration.whole_mat.corners import from_corners
from winkeye.calibration.whole_mat.find_mat import mat_candidates
from winkeye.calibration.whole_mat.knocks import has_moved, refit
from winkeye.readings.reading import Reading
from winkeye.rules.equipment import SQUIDGER_MIN_MM, TOURNAMENT_MAT, Colour, Mat, Point
from winkeye.rules.position import Position, State
from winkeye.vision.mat.patches import cut_patches
from winkeye.vision.mat.survey import survey_mat
from winkeye.vision.piles.learning import learn_look
from winkeye.vision.piles.look import Look
from winkeye.vision.pot.finding import Pot, find_pot
from winkeye.vision.tracking.findings import placed
from winkeye.vision.tracking.memory import Memory, first_sight
from winkeye.vision.tracking.view import View

# The pot's place repeats to well within this.
_POT_MOVED_MM = 2.0
# More than a camera's exposure hunts by.
_NEW_LIGHT = 0.15
# More than the blur of edges differs between the middle of a picture and its corners.
_NEW_FOCUS = 0.45
# Under half a small wink.
_FLUFF_MM2 = 90.0


def locate(frame: Image, known: Calibration | None, corners_px: Sequence[Point] | None, mat: Mat) -> Calibration | None:
    """The known calibration while it fits. A cloth that is found unaided is a mat only if a pot stands on it."""
    if known and known.mat:
        return refit(frame, known) if has_moved(frame, known) else known
    if corners_px:
        return from_corners(frame, corners_px, mat)
    return next((each for each in mat_candidates(frame, mat) if find_pot(survey_mat(frame, each))), None)


def has_much_changed(memory: Memory, view: View) -> bool:
    """Whether most of the winks in view look different, as no shot makes them."""
    changed = view.changed_since(memory.view) | view.blocked
    places = [(memory.apparent_mm(wink), wink.size.radius_mm) for wink in placed(memory)]
    places.append((memory.pot.rim_mm, memory.pot.rim_radius_mm + 4))
    return bool(np.mean([view.share(changed, *place) > 0.1 for place in places]) > 0.5)


def is_blind(memory: Memory, view: View) -> bool:
    """The lights are out, the lens is covered, or the pot has been lifted off. A hand over the pot is none of these."""
    pot = memory.pot
    return view.is_dark or (
        view.share(view.survey.things | view.blocked, pot.rim_mm, pot.rim_radius_mm) < 0.5 and not find_pot(view.survey)
    )


def resumed(reading: Reading, view: View, pot: Pot) -> Memory:
    """From a recorded position, with no picture of it."""
    look = learn_look(view.survey, cut_patches(view.survey, pot.hides))
    return carried_over(Memory(reading, view, pot, look, view.light, view.blur_mm), view, pot)


def carried_over(memory: Memory, view: View, pot: Pot) -> Memory:
    """To a new calibration. Places are measured from the pot, so they still hold."""
    memory = replace(memory, view=view, pot=pot, strays=(), is_comparable=False)
    winks = tuple(map(memory.with_pixels, memory.position.winks))
    return replace(memory, reading=replace(memory.reading, position=Position(winks, memory.position.squops)))


def brought_up_to_date(memory: Memory, view: View) -> Memory:
    """With the pot where it now stands, and the winks' colours as they look in the present light."""
    is_refocused = view.blur_mm and memory.blur_mm and abs(math.log(view.blur_mm / memory.blur_mm)) > _NEW_FOCUS
    if is_refocused or np.abs(np.log(view.light / memory.light)).max() > _NEW_LIGHT:
        memory = replace(memory, look=_look_in_new_light(memory, view), light=view.light, blur_mm=view.blur_mm)
    pot = memory.pot
    around = pot.rim_mm, pot.rim_radius_mm + 4
    if view.share(view.blocked, *around) > 0 or view.share(view.survey.things, pot.rim_mm, pot.rim_radius_mm) > 0.97:
        return memory
    now = find_pot(view.survey)
    if now is None or math.dist(now.base_mm, pot.base_mm) < _POT_MOVED_MM:
        return memory
    dx, dy = (pot.base_mm - now.base_mm).tolist()
    winks = tuple(replace(w, mm=(w.mm[0] + dx, w.mm[1] + dy)) if w.mm else w for w in memory.position.winks)
    return replace(memory, pot=now, reading=replace(memory.reading, position=Position(winks, memory.position.squops)))


def back_home(memory: Memory, view: View) -> Memory | None:
    """A fresh memory, if every wink seems to be in its corner."""
    places = [(memory.apparent_mm(wink), wink.size.radius_mm) for wink in placed(memory) if wink.in_play]
    is_taken = [view.share(view.survey.things, *place) > 0.5 for place in places]
    # A squidger may be left lying where a pile was, but not on most of the places.
    if any(view.share(view.blocked, *place) for place in places) or sum(is_taken) > max(1, len(places) / 2):
        return None
    pot = find_pot(view.survey) if _is_field_bare(view, memory.pot) else None
    home = first_sight(view, pot) if pot else None
    return home if home and home.is_home else None


def _is_field_bare(view: View, pot: Pot) -> bool:
    """Whether nothing the size of a wink lies between the baselines. Squidgers may."""
    survey = view.survey
    mat, scale = survey.calibration.mat or TOURNAMENT_MAT, survey.window.px_per_mm
    things = survey.things & ~view.blocked & ~pot.hides(survey.window, margin_mm=4)
    for outline in cv2.findContours(things.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        cell, radius = cv2.minEnclosingCircle(outline)
        area_mm2, (x, y) = cv2.contourArea(outline) / scale**2, survey.window.to_mm(cell)
        is_squidger = radius / scale > SQUIDGER_MIN_MM / 2 and area_mm2 > 0.8 * math.pi * (radius / scale) ** 2
        if area_mm2 > _FLUFF_MM2 and not is_squidger and mat.is_in_field((x, y)):
            return False
    return True


def _look_in_new_light(memory: Memory, view: View) -> Look:
    """A colour keeps its old shade if none of its winks shows, or if what was learnt for it is some other thing."""
    patches = cut_patches(view.survey, memory.pot.hides, within=memory.view.survey.things & ~view.blocked)
    look, old = learn_look(view.survey, patches), memory.look.palette
    new = Palette(look.palette.shades[: len(Colour)], look.palette.spreads[: len(Colour)])
    free = [wink for wink in placed(memory) if wink.state is not State.SQUOPPED]
    showing = {wink.colour for wink in free if not view.share(view.blocked, memory.apparent_mm(wink), 1)}
    is_learnt = np.array([colour in showing for colour in Colour])
    is_learnt &= old.distances(new.shades)[: len(Colour)].argmin(axis=0) == np.arange(len(Colour))
    shades = np.where(is_learnt[:, None], new.shades, old.shades[: len(Colour)])
    spreads = np.where(is_learnt[:, None, None], new.spreads, old.spreads[: len(Colour)])
    return replace(look, palette=Palette(shades, spreads))
