"""Reading photos from Python. OpenCV is loaded only when the first is read."""

from pathlib import Path

from winkeye.readings.reading import Reading


def read_photo(
    path: str | Path | bytes,
    *,
    calibration: str | Path | None = None,
    px_per_mm: float | None = None,
    any_set: bool = False,
    mat: str | None = None,
) -> Reading:
    """What `winkeye score` reads from a photo's file or its bytes, with the same options.

    >>> reading = winkeye.read_photo("mat.jpg")
    >>> reading.whole_mat
    True
    """
    from winkeye.calibration.file import load_calibration
    from winkeye.recorder.mat_size import parse_mat
    from winkeye.vision import pipeline

    saved = None if calibration is None else load_calibration(Path(calibration))
    options = pipeline.Options(saved, None, px_per_mm, any_set, parse_mat(mat))
    source, name = (path, "The photo") if isinstance(path, bytes) else (Path(path), str(path))
    return pipeline.read_photo(source, name, options).reading
