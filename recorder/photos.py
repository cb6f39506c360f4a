"""Uploaded photos. These functions run in the pool of workers, and hand back nothing as large as an image."""

from collections.abc import Sequence
from dataclasses import dataclass

from winkeye.calibration.geometry import Image
from winkeye.readings.reading import Reading
from winkeye.recorder.pictures import Area, Picture
from winkeye.rules.equipment import TOURNAMENT_MAT, Mat, Point
from winkeye.vision.decode import decode_photo
from winkeye.vision.draw.marked_up import jpeg, marked_up
from winkeye.vision.pipeline import Options, read_together

# A 12-megapixel photo keeps its size, since its piles are enlarged from this copy.
PHOTO_PX = 4096


@dataclass(frozen=True)
class Upright:
    """A copy that any browser can show. The width and height are the photo's own, which pixels are measured in."""

    jpeg: bytes
    width_px: int
    height_px: int


@dataclass(frozen=True)
class PhotoFile:
    data: bytes
    name: str


@dataclass(frozen=True)
class Upload:
    photos: Sequence[PhotoFile]
    """Of one position. The corners, and the pixels of what is read, are the first's."""
    corners_px: Sequence[Point] | None = None
    mat: Mat = TOURNAMENT_MAT


@dataclass(frozen=True)
class ReadUpload:
    reading: Reading
    mat: Mat | None
    px_per_mm: float
    upright: Upright | None
    marked_up_jpeg: bytes | None

    @property
    def picture(self) -> Picture | None:
        if (photo := self.upright) is None:
            return None
        return Picture(photo.jpeg, Area(0, 0, photo.width_px, photo.height_px, self.px_per_mm))


def read_upload(upload: Upload, with_upright: bool, with_marks: bool) -> ReadUpload:
    photos = [(each.data, each.name) for each in upload.photos]
    photo = read_together(photos, Options(corners_px=upload.corners_px, mat=upload.mat))
    return ReadUpload(
        photo.reading,
        photo.calibration.mat,
        photo.calibration.px_per_mm(),
        _upright(photo.image) if with_upright else None,
        jpeg(marked_up(photo), PHOTO_PX) if with_marks else None,
    )


def upright_copy(upload: Upload) -> Upright:
    first = upload.photos[0]
    return _upright(decode_photo(first.data, first.name))


def _upright(image: Image) -> Upright:
    return Upright(jpeg(image, PHOTO_PX), image.shape[1], image.shape[0])
