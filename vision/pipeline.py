"""A photo in, a reading out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from winkeye.calibration.close_up.pose import close_up, top_down
from winkeye.calibration.file import fitted_to
from winkeye.calibration.geometry import Calibration, Image
from winkeye.calibration.whole_mat.corners import from_corners
from winkeye.calibration.whole_mat.find_mat import mat_candidates
from winkeye.readings.reading import Reading
from winkeye.rules.equipment import TOURNAMENT_MAT, Mat, Point
from winkeye.rules.errors import WinkeyeError
from winkeye.vision.decode import decode_photo
from winkeye.vision.inventory.accounting import account_for
from winkeye.vision.inventory.scene import Scene, see_scene
from winkeye.vision.mat.survey import survey_mat
from winkeye.vision.pot.finding import find_pot
from winkeye.vision.threads import one_thread

# Of the eight sorts of wink. Marks on a cloth may pass for one or two.
_ENOUGH_SORTS = 5


@dataclass(frozen=True)
class Options:
    calibration: Calibration | None = None
    corners_px: Sequence[Point] | None = None
    px_per_mm: float | None = None
    any_set: bool = False
    mat: Mat = TOURNAMENT_MAT


@dataclass(frozen=True, eq=False)
class PhotoReading:
    reading: Reading
    scene: Scene

    @property
    def image(self) -> Image:
        return self.scene.survey.image

    @property
    def calibration(self) -> Calibration:
        return self.scene.survey.calibration


def read_photo(source: Path | bytes, name: str, options: Options = Options()) -> PhotoReading:
    """`name` is what errors call the photo."""
    return read_image(decode_photo(source, name), name, options)


@one_thread()
def read_image(image: Image, name: str, options: Options = Options()) -> PhotoReading:
    if given := _given_calibration(image, options):
        survey = survey_mat(image, given)
        scene = see_scene(survey, find_pot(survey), options.any_set)
    else:
        scene = _find_game(image, name, options.any_set, options.mat)
    return PhotoReading(account_for(scene, options.any_set), scene)


def _given_calibration(image: Image, options: Options) -> Calibration | None:
    size_px = (image.shape[1], image.shape[0])
    if options.calibration:
        return fitted_to(options.calibration, size_px)
    if options.corners_px is not None:
        return from_corners(image, options.corners_px, options.mat)
    return None if options.px_per_mm is None else top_down(size_px, options.px_per_mm)


def _find_game(image: Image, name: str, any_set: bool, mat: Mat) -> Scene:
    """A cloth of the right shape is a mat only if a pot stands on it or, with the pot hidden, winks lie on it."""
    surveys = []
    for calibration in _proposed_calibrations(image, mat):
        surveys.append(survey_mat(image, calibration))
        if pot := find_pot(surveys[-1]):
            return see_scene(surveys[-1], pot, any_set)
    if surveys and surveys[0].calibration.mat and not surveys[0].is_cluttered:
        scene = see_scene(surveys[0], None, any_set)
        if len({(wink.colour, wink.size) for pile in scene.piles for wink in pile.winks}) >= _ENOUGH_SORTS:
            return scene
    raise WinkeyeError(
        "no_mat",
        f"No mat with a game on it found in {name}. Get the pot and all four corners in the picture, "
        "or give the corners yourself, on the /score page or with `winkeye calibrate --corners`.",
    )


def _proposed_calibrations(image: Image, mat: Mat) -> Iterator[Calibration]:
    yield from mat_candidates(image, mat)
    if calibration := close_up(image):
        yield calibration
