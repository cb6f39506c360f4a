"""A calibration as JSON, and in a file."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from winkeye.calibration.geometry import Calibration, Lens, corners_mm
from winkeye.rules.equipment import Mat
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.fields import Field

FORMAT = 1
# From a tray to a banqueting table.
LEAST_MAT_MM, MOST_MAT_MM = 300.0, 5000.0
# Scaling rounds a picture's sides, and encoders round them again to even numbers.
_ROUNDING_PX = 2.0
_CODE = "bad_calibration"
_REMEDY = "Make a new one with `winkeye calibrate`."


def calibration_to_json(calibration: Calibration) -> dict[str, object]:
    mat, lens = calibration.mat, calibration.lens
    return {
        "format": FORMAT,
        "size_px": list(calibration.size_px),
        "mat_mm": mat and [mat.length_mm, mat.width_mm],
        "homography": calibration.homography.tolist(),
        "camera_mm": list(calibration.camera_mm),
        "focal_px": lens.focal_px,
        "lens": {"centre_px": list(lens.centre_px), "unit_px": lens.unit_px, "k1": lens.k1, "k2": lens.k2},
    } | ({"corner_error_mm": calibration.corner_error_mm} if calibration.corner_error_mm else {})


def calibration_from_json(value: object, name: str = "The calibration") -> Calibration:
    root = Field(value, _CODE, name)
    if not isinstance(value, dict) or "format" not in value:
        root.refuse(f"not a calibration. {_REMEDY}")
    if (version := root["format"].whole_number()) > FORMAT:
        root.refuse(f"in format {version}, from a newer winkeye. Upgrade winkeye, or calibrate again with this one.")
    if version < 1:
        root["format"].expected(str(FORMAT))
    width, height = (side.whole_number() for side in _exactly(root["size_px"], 2))
    if min(width, height) < 1:
        root["size_px"].expected("the picture's width and height in pixels")
    homography = np.array([_numbers(row, 3) for row in _exactly(root["homography"], 3)])
    x, y, height_mm = _exactly(root["camera_mm"], 3)
    column, row = _numbers(root["lens"]["centre_px"], 2)
    k1, k2 = root["lens"]["k1"].number(), root["lens"]["k2"].number()
    lens = Lens((column, row), _positive(root["lens"]["unit_px"]), k1, k2, root["focal_px"].optional(_positive))
    if "mat_mm" not in value:
        root["mat_mm"].expected("the mat's length and width")
    mat = root["mat_mm"].optional(_mat)
    camera_mm, error_mm = (x.number(), y.number(), _positive(height_mm)), root["corner_error_mm"].optional(_positive)
    calibration = Calibration((width, height), homography, camera_mm, mat, lens, error_mm or 0.0)
    if not _is_sound(calibration):
        root.refuse(f"its homography and lens describe no view of a mat. {_REMEDY}")
    return calibration


def save_calibration(calibration: Calibration, path: Path) -> None:
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in calibration_to_json(calibration).items())
    try:
        path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    except OSError as error:
        raise WinkeyeError(
            "cannot_write", f"{path} can't be written: {error.strerror}. Name a file in a folder that you can write to."
        ) from None


def load_calibration(path: Path) -> Calibration:
    try:
        value = json.loads(path.read_bytes())
    except OSError as error:
        raise WinkeyeError(_CODE, f"{path} can't be opened: {error.strerror}. Check the name.") from None
    except json.JSONDecodeError as error:
        raise WinkeyeError(_CODE, f"{path} is not valid JSON at line {error.lineno}: {error.msg}. {_REMEDY}") from None
    except (ValueError, RecursionError):
        raise WinkeyeError(_CODE, f"{path} is not a calibration. {_REMEDY}") from None
    return calibration_from_json(value, str(path))


def fitted_to(calibration: Calibration, size_px: tuple[int, int]) -> Calibration:
    """The same view at another resolution. A picture of another shape is a different crop, and is refused."""
    if size_px == calibration.size_px:
        return calibration
    lens = lens_fitted_to(calibration.lens, calibration.size_px, size_px)
    across, down = np.divide(size_px, calibration.size_px)
    scaling = np.array([(across, 0, (across - 1) / 2), (0, down, (down - 1) / 2), (0, 0, 1)])
    return replace(calibration, size_px=size_px, homography=scaling @ calibration.homography, lens=lens)


def lens_fitted_to(lens: Lens, made_for_px: tuple[int, int], size_px: tuple[int, int]) -> Lens:
    across, down = size_px[0] / made_for_px[0], size_px[1] / made_for_px[1]
    if abs(across - down) * min(made_for_px) > _ROUNDING_PX * max(across, 1):
        raise WinkeyeError(
            _CODE,
            f"The calibration is for pictures of {made_for_px[0]} × {made_for_px[1]}, and this one is another shape: "
            f"{size_px[0]} × {size_px[1]}. Put the camera back in that mode, or calibrate again in this one.",
        )
    centre_px = (lens.centre_px[0] + 0.5) * across - 0.5, (lens.centre_px[1] + 0.5) * down - 0.5
    return Lens(centre_px, lens.unit_px * across, lens.k1, lens.k2, lens.focal_px and lens.focal_px * across)


def _exactly(field: Field, count: int) -> list[Field]:
    if len(items := list(field.items())) != count:
        field.expected(f"a list of {count}")
    return items


def _numbers(field: Field, count: int) -> list[float]:
    return [item.number() for item in _exactly(field, count)]


def _positive(field: Field) -> float:
    if (number := field.number()) <= 0:
        field.expected("a number above 0")
    return number


def _mat(field: Field) -> Mat:
    length_mm, width_mm = _numbers(field, 2)
    if not LEAST_MAT_MM <= width_mm <= length_mm <= MOST_MAT_MM:
        field.expected(f"the length and then the width, from {LEAST_MAT_MM:g} to {MOST_MAT_MM:g} mm")
    return Mat(length_mm, width_mm)


def _is_sound(calibration: Calibration) -> bool:
    """Whether the mat is in view, the right way round, and its points map to pixels and back."""
    if np.linalg.matrix_rank(calibration.homography) < 3:
        return False
    mm = corners_mm(calibration.mat) if calibration.mat else np.zeros((1, 2))
    depths = mm @ calibration.homography[2, :2] + calibration.homography[2, 2]
    with np.errstate(all="ignore"):
        pixels = calibration.to_pixels(mm)
        returns = np.abs(calibration.to_mm(pixels) - mm).max() < 5
    in_view = (np.abs(pixels / calibration.size_px - 0.5) < 1.5).all()
    return bool(returns and in_view and (depths * np.linalg.det(calibration.homography) < 0).all())
