"""A photo's file to upright sRGB pixels."""

import io
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TypedDict

import av
import numpy as np
import PIL.Image
import pillow_heif
from av.video.reformatter import ColorPrimaries, ColorTrc
from PIL import ImageCms, ImageOps

from winkeye.calibration.geometry import Image
from winkeye.rules.errors import WinkeyeError

MAX_PIXELS = 120_000_000
MAX_BYTES = 60 * 2**20

# What cameras and photo editors write. Pillow's JPEG reader takes MPO too. Some of its others run outside programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF", "BMP", "GIF")
# A band of this many rows stays in the processor's cache, and spares a second copy of the whole picture.
_BAND_ROWS = 64
# How video and HEIF label their colours.
_HDR = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)
_SDR = (ColorTrc.BT709, ColorTrc.IEC61966_2_1, ColorTrc.BT2020_10, ColorTrc.BT2020_12)
_WIDE = (ColorPrimaries.BT2020, ColorPrimaries.SMPTE431, ColorPrimaries.SMPTE432)

pillow_heif.register_heif_opener()


def decode_photo(source: Path | bytes, name: str) -> Image:
    """The picture in a file or an upload, without its alpha. `name` is what errors call it."""
    try:
        size_bytes = len(source) if isinstance(source, bytes) else source.stat().st_size
        if size_bytes > MAX_BYTES:
            raise _too_large(name, f"{MAX_BYTES // 2**20} MB")
        # Pillow warns of odd metadata, and of sizes within our own limit.
        with (
            warnings.catch_warnings(action="ignore"),
            PIL.Image.open(io.BytesIO(source) if isinstance(source, bytes) else source, formats=_FORMATS) as photo,
        ):
            if photo.width * photo.height > MAX_PIXELS:
                raise PIL.Image.DecompressionBombError
            _load_every_row(photo)
            ImageOps.exif_transpose(photo, in_place=True)
            return _with_nclx_applied(_srgb_pixels(photo), photo.info.get("nclx_profile"))
    except PIL.Image.DecompressionBombError:
        raise _too_large(name, f"{MAX_PIXELS // 10**6} megapixels") from None
    except PIL.UnidentifiedImageError:
        problem = "is empty. Copy it again" if size_bytes == 0 else "is not a picture that can be read. Give another"
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError) as error:
        if isinstance(error, OSError) and error.filename:
            problem = f"can't be opened: {error.strerror}. Check that it names a photo"
        else:
            problem = "is damaged or cut short. Copy it again, or take another photo"
    raise WinkeyeError("unreadable_image", f"{name} {problem} (JPEG, PNG, WebP, TIFF or HEIC).")


def is_photo(path: Path) -> bool:
    """Whether the file starts as a photo does, even if the rest is damaged or too large."""
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(path, formats=_FORMATS):
            return True
    except PIL.Image.DecompressionBombError:
        return True
    except (OSError, ValueError):
        return False


class Conversion(TypedDict, total=False):
    """Arguments of PyAV's `reformat`, which converts nothing that it isn't asked to."""

    dst_color_trc: ColorTrc
    dst_color_primaries: ColorPrimaries


def conversion_to_srgb(transfer: int, primaries: int) -> Conversion:
    """Empty for ordinary colours, since FFmpeg takes seconds to make its table for any others."""
    conversion = Conversion()
    if transfer in _HDR:
        conversion["dst_color_trc"] = ColorTrc.IEC61966_2_1
    if primaries in _WIDE:
        conversion["dst_color_primaries"] = ColorPrimaries.BT709
        # PyAV hides the source's curve from FFmpeg unless it is given one to convert to.
        conversion.setdefault("dst_color_trc", ColorTrc(transfer) if transfer in _SDR else ColorTrc.UNSPECIFIED)
    return conversion


def _load_every_row(photo: PIL.Image.Image) -> None:
    """Some makers put a trailer where a JPEG's end marker should be, which Pillow meets only after the last row."""
    try:
        photo.load()
    except OSError:
        last_row = photo.crop((0, photo.height - 1, photo.width, photo.height))
        if photo.format != "JPEG" or last_row.getcolors(1):
            raise


def _too_large(name: str, limit: str) -> WinkeyeError:
    return WinkeyeError("too_large", f"{name} is too large: over {limit}. Save it as a JPEG of 12 to 50 megapixels.")


def _srgb_pixels(photo: PIL.Image.Image) -> Image:
    mode = {"CMYK": "CMYK", "L": "L", "LA": "L"}.get(photo.mode, "RGB")
    transform = _transform_to_srgb(photo.info.get("icc_profile"), mode)
    pixels = np.empty((photo.height, photo.width, 3), np.uint8)
    for top in range(0, photo.height, _BAND_ROWS):
        band = photo.crop((0, top, photo.width, min(top + _BAND_ROWS, photo.height)))
        if band.mode.startswith("I"):
            # Pillow would clip 16-bit greys rather than scale them.
            band = PIL.Image.fromarray((np.asarray(band) >> 8).astype(np.uint8))
        if transform is not None:
            band = transform.apply(_in_mode(band, mode))
        pixels[top : top + _BAND_ROWS] = np.asarray(_in_mode(band, "RGB"))
    return pixels


def _with_nclx_applied(pixels: Image, nclx: Mapping[str, int] | None) -> Image:
    """A HEIF may label its colours as a video does, in place of having a profile."""
    if not nclx or not (colours := conversion_to_srgb(nclx["transfer_characteristics"], nclx["color_primaries"])):
        return pixels
    frame = av.VideoFrame.from_numpy_buffer(pixels, "rgb24")
    frame.color_trc, frame.color_primaries = nclx["transfer_characteristics"], nclx["color_primaries"]
    return np.ascontiguousarray(frame.reformat(**colours).to_ndarray(), np.uint8)


def _in_mode(picture: PIL.Image.Image, mode: str) -> PIL.Image.Image:
    return picture if picture.mode == mode else picture.convert(mode)


def _transform_to_srgb(profile: bytes | None, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None where there is nothing to do. As in a browser, a profile that is broken or doesn't fit is ignored."""
    if not profile:
        return None
    try:
        transform = ImageCms.buildTransform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB")
    except ImageCms.PyCMSError:
        return None
    if mode != "RGB":
        return transform
    # Most profiles are sRGB under one of its many names, and change no colour by more than rounding.
    swatches = (np.indices((6, 6, 6)).reshape(3, 1, -1).transpose(1, 2, 0) * 51).astype(np.uint8)
    change = np.asarray(transform.apply(PIL.Image.fromarray(swatches)), np.int16) - swatches
    return transform if np.abs(change).max() > 1 else None
