"""`winkeye calibrate`: find the mat in one picture, and save where it is."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from winkeye import console
from winkeye.commands.options import MatOption
from winkeye.rules.errors import WinkeyeError

if TYPE_CHECKING:
    from winkeye.calibration.geometry import Image

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"


def calibrate(
    source: Annotated[
        list[str],
        typer.Argument(metavar="SOURCE", help="A photo, a video, or a camera's number or address.", show_default=False),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to save the calibration.")],
    corners: Annotated[
        list[str] | None,
        typer.Option(metavar="X,Y X,Y X,Y X,Y", help="The mat's corners in pixels, in any order, if it isn't found."),
    ] = None,
    mat: MatOption = None,
    lens: Annotated[
        list[str] | None,
        typer.Option(metavar="CHESSBOARD_PHOTO...", help="Photos of a chessboard by the same camera, for a wide lens."),
    ] = None,
) -> None:
    """Find the mat in a fixed camera's picture, and save where it is for `score --calibration`."""
    from winkeye.calibration.chessboard import measure_lens
    from winkeye.calibration.file import lens_fitted_to, save_calibration
    from winkeye.calibration.geometry import size_of
    from winkeye.calibration.whole_mat.centre_pot import has_pot
    from winkeye.calibration.whole_mat.corners import corners_px, from_corners
    from winkeye.calibration.whole_mat.find_mat import mat_candidates
    from winkeye.recorder.mat_size import parse_mat
    from winkeye.vision.decode import decode_photo, is_photo

    picture, numbers, boards = _sorted_words(source, corners or [], lens or [])
    size = parse_mat(mat)
    if out.resolve() in {Path(name).resolve() for name in (picture, *boards)}:
        raise WinkeyeError("cannot_write", f"--out would overwrite {out}. Name another file, such as table.json.")
    lens_seen = measure_lens((b, decode_photo(Path(b), b)) for b in boards) if boards else None
    # A camera's address may hold a password, so only photos are named.
    name = picture if is_photo(Path(picture)) else "its first frames that aren't dark"
    for image in _pictures(picture):
        measured = lens_fitted_to(*lens_seen, size_of(image)) if lens_seen else None
        if corners:
            calibration = from_corners(image, numbers, size, measured)
            break
        if with_pots := [view for view in mat_candidates(image, size, measured) if has_pot(image, view)]:
            calibration = with_pots[0]
            break
    else:
        raise WinkeyeError(
            "no_mat",
            f"No mat with a pot near its middle found in {name}. Get all four corners and the pot in the picture, "
            "or pass --corners." + (" Check too that the --lens photos are from the same camera." if boards else ""),
        )
    save_calibration(calibration, out)
    console.out.print(
        f"Saved {out}: a mat of {size.length_mm:g} × {size.width_mm:g} mm, "
        f"at {calibration.px_per_mm():.2f} pixels per mm.\n"
        f"Corners: {' '.join(f'{x:.0f},{y:.0f}' for x, y in corners_px(calibration))}",
        soft_wrap=True,
    )
    if measured:
        console.out.print(f"Focal length: {measured.focal_px:.1f} pixels")


def _pictures(source: str) -> Iterator["Image"]:
    from winkeye.recorder.cameras.capture import usable_frames
    from winkeye.vision.decode import decode_photo, is_photo

    try:
        yield from [decode_photo(Path(source), source)] if is_photo(Path(source)) else usable_frames(source)
    except WinkeyeError as error:
        if error.code != "unreadable_video" or not Path(source).is_file():
            raise
        raise WinkeyeError(
            "unreadable_image",
            f"{source} is neither a photo nor a video that can be read. Copy it again, or give another.",
        ) from None


def _sorted_words(loose: list[str], corners: list[str], boards: list[str]) -> tuple[str, list[float], list[str]]:
    """The source, the corners' numbers and the chessboard photos.

    An option takes one word, so the further words of `--corners` and `--lens` arrive among the arguments.
    """
    if corners:
        further = [word for word in loose if _is_numbers(word)]
        # One number too many, and the first is a camera's.
        if further and further[0] == loose[0] and len(_numbers(corners + further)) > 8:
            further = further[1:]
            loose = [loose[0], *(word for word in loose[1:] if not _is_numbers(word))]
        else:
            loose = [word for word in loose if not _is_numbers(word)]
        corners = corners + further
        if len(_numbers(corners)) != 8 or not all(map(_is_numbers, corners)):
            raise WinkeyeError(
                "bad_corners",
                f"--corners needs eight numbers, but got {' '.join(corners)}. "
                "Give four corners in pixels, as in --corners 105,98 1812,110 1835,990 80,1002.",
            )
    if not loose or (len(loose) > 1 and not boards):
        raise typer.BadParameter("give one photo, video or camera, before the options.", param_hint="SOURCE")
    return loose[0], _numbers(corners), boards + loose[1:]


def _is_numbers(word: str) -> bool:
    return not re.sub(rf"{_NUMBER}|[\s,;()\[\]]", "", word)


def _numbers(words: list[str]) -> list[float]:
    return [float(number) for word in words for number in re.findall(_NUMBER, word)]
