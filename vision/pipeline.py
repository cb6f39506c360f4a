"""A photo in, a reading out: the stages in order."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from winkeye.calibration.close_up.pose import part_views, top_down
from winkeye.calibration.file import fitted_to
from winkeye.calibration.geometry import Calibration, Image, size_of
from winkeye.calibration.whole_mat.corners import from_corners
from winkeye.calibration.whole_mat.find_mat import mat_candidates
from winkeye.readings.reading import Reading
from winkeye.rules.equipment import TOURNAMENT_MAT, Mat, Point
from winkeye.rules.errors import WinkeyeError
from winkeye.vision.decode import decode_photo
from winkeye.vision.inventory.accounting import account_for, as_seen
from winkeye.vision.inventory.scene import Scene
from winkeye.vision.mat.patches import cut_patches
from winkeye.vision.overview import Overview, overview_of
from winkeye.vision.piles.learning import learn_appearance
from winkeye.vision.piles.search import Effort, Search
from winkeye.vision.piles.seen_winks import pile_of
from winkeye.vision.piles.the_set import conform
from winkeye.vision.pot.contents import look_in_pot
from winkeye.vision.threads import one_thread

MOST_PHOTOS = 4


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


def read_together(photos: Sequence[tuple[Path | bytes, str]], options: Options = Options()) -> PhotoReading:
    """Photos of one position, each with its name. Pixels are the first's, and so are any corners or calibration."""
    if len(photos) == 1:
        return read_photo(*photos[0], options)
    if len(photos) > MOST_PHOTOS:
        remedy = "Choose one of the whole mat, and the best of the rest."
        raise WinkeyeError("too_many_photos", f"No more than {MOST_PHOTOS} photos can be read as one. {remedy}")
    if options.any_set:
        raise WinkeyeError("bad_options", "Photos are combined by the make-up of a set. Leave out --any-set.")
    scenes = [
        scene_in(decode_photo(source, name), name, Options(mat=options.mat) if number else options)
        for number, (source, name) in enumerate(photos)
    ]
    with one_thread():
        return PhotoReading(account_for(scenes, [name for _, name in photos]), scenes[0])


@one_thread()
def read_image(image: Image, name: str, options: Options = Options()) -> PhotoReading:
    scene = scene_in(image, name, options)
    return PhotoReading(as_seen(scene) if options.any_set else account_for([scene]), scene)


def read_calibrated(image: Image, calibration: Calibration) -> Reading:
    """For a frame of a video, whose mat has been found already."""
    return account_for([see_scene(overview_of(image, calibration))])


@one_thread()
def scene_in(image: Image, name: str, options: Options = Options()) -> Scene:
    return see_scene(_find_game(image, name, options), options.any_set)


def see_scene(overview: Overview, any_set: bool = False) -> Scene:
    survey, pot, effort = overview.survey, overview.pot, Effort()
    patches = cut_patches(survey, overview.inspections)
    appearance = learn_appearance(survey, patches)
    searches = [Search(patch, appearance, effort) for patch in patches]
    if not any_set:
        conform(searches)
    piles = tuple(pile_of(search, survey.calibration) for search in searches)
    return Scene(
        survey, overview.hidden, appearance, pot, look_in_pot(pot, survey) if pot else None, piles, overview.squidgers
    )


def _find_game(image: Image, name: str, options: Options) -> Overview:
    if given := _given_calibration(image, options):
        if (overview := overview_of(image, given)).shows_a_game(options.any_set):
            return overview
        remedy = "Check the corners or the scale, and that the picture is bright and sharp enough to show the winks."
        raise WinkeyeError("no_mat", f"No game found where the mat should be in {name}. {remedy}")
    potless = None
    for calibration in mat_candidates(image, options.mat):
        if (overview := overview_of(image, calibration)).shows_a_game():
            if overview.pot:
                return overview
            potless = potless or overview
    for calibration in part_views(image):
        if (overview := overview_of(image, calibration)).pot and overview.shows_a_game():
            return overview
    if potless:
        return potless
    raise WinkeyeError(
        "no_mat",
        f"No mat with a game on it found in {name}. Get the pot and all four corners in the picture, "
        "or give the corners yourself, on the /score page or with `winkeye calibrate --corners`.",
    )


def _given_calibration(image: Image, options: Options) -> Calibration | None:
    if options.calibration:
        return fitted_to(options.calibration, size_of(image))
    if options.corners_px is not None:
        return from_corners(image, options.corners_px, options.mat)
    return None if options.px_per_mm is None else top_down(size_of(image), options.px_per_mm)
