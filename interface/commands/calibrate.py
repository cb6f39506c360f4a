"""`winkeye calibrate`: find the mat in one picture, and save where it is."""

import re
from pathlib import Path
from typing import Annotated

import typer

from winkeye import console
from winkeye.rules.equipment import TOURNAMENT_MAT, Mat
from winkeye.rules.errors import WinkeyeError

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_MM_PER_UNIT = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4, "ft": 304.8}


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
    mat: Annotated[
        str | None, typer.Option(metavar="WxH", help="The mat's size in millimetres, if it isn't 1828.8x914.4.")
    ] = None,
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
    from winkeye.recorder.cameras.capture import grab_frame
    from winkeye.vision.decode import decode_photo, is_photo

    picture, numbers, boards = _sorted_words(source, corners or [], lens or [])
    size = TOURNAMENT_MAT if mat is None else _parsed_mat(mat)
    if out.resolve() in {Path(name).resolve() for name in (picture, *boards)}:
        raise WinkeyeError("cannot_write", f"--out would overwrite {out}. Name another file, such as table.json.")
    # A camera's address may hold a password, so only photos are named.
    if is_photo(Path(picture)):
        image, name = decode_photo(Path(picture), picture), picture
    else:
        try:
            image, name = grab_frame(picture), "the first frame"
        except WinkeyeError as error:
            if error.code != "unreadable_video" or not Path(picture).is_file():
                raise
            raise WinkeyeError(
                "unreadable_image",
                f"{picture} is neither a photo nor a video that can be read. Copy it again, or give another.",
            ) from None
    measured = None
    if boards:
        measured = lens_fitted_to(*measure_lens((b, decode_photo(Path(b), b)) for b in boards), size_of(image))

    if corners:
        calibration = from_corners(image, numbers, size, measured)
    elif with_pots := [view for view in mat_candidates(image, size, measured) if has_pot(image, view)]:
        calibration = with_pots[0]
    else:
        raise WinkeyeError(
            "no_mat",
            f"No mat with a pot at its centre found in {name}. Get all four corners and the pot in the picture, "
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


def _parsed_mat(text: str) -> Mat:
    from winkeye.calibration.file import LEAST_MAT_MM, MOST_MAT_MM

    if match := re.fullmatch(rf"({_NUMBER})([a-z]*)[x×*]({_NUMBER})([a-z]*)", text.lower().replace(" ", "")):
        first, first_unit, second, unit = match.groups()
        units = first_unit or unit or "mm", unit or first_unit or "mm"
        width_mm, length_mm = sorted(
            float(number) * _MM_PER_UNIT.get(unit, 0) for number, unit in zip((first, second), units, strict=True)
        )
        if LEAST_MAT_MM <= width_mm <= length_mm <= MOST_MAT_MM:
            return Mat(round(length_mm, 3), round(width_mm, 3))
    raise WinkeyeError(
        "bad_mat",
        f"--mat {text} is not a mat's size. Give two sides of {LEAST_MAT_MM:g} to {MOST_MAT_MM:g} mm, "
        "as in 1800x900, 180x90cm or 6x3ft.",
    )
