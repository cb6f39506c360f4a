import io
import struct
import zlib

import numpy as np
import PIL.Image
import pytest
from PIL import ImageCms

from winkeye.rules.errors import WinkeyeError
from winkeye.vision.decode import MAX_BYTES, decode_photo

BLOCKS = np.array([[(200, 30, 30), (30, 160, 60), (30, 60, 190)], [(230, 210, 40), (240,) * 3, (20,) * 3]], np.uint8)
PICTURE = PIL.Image.fromarray(BLOCKS.repeat(48, 0).repeat(48, 1))


def saved(picture, kind, **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def blocks_of(content):
    return decode_photo(content, "photo")[24::48, 24::48].astype(int)


def refusal(source):
    with pytest.raises(WinkeyeError, match=r"^photo") as raised:
        decode_photo(source, "photo")
    return raised.value.code


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_comes_out_upright(kind, orientation):
    turn = PIL.Image.Transpose
    turns = [turn.FLIP_LEFT_RIGHT, turn.ROTATE_180, turn.FLIP_TOP_BOTTOM, turn.TRANSPOSE]
    turns += [turn.ROTATE_90, turn.TRANSVERSE, turn.ROTATE_270]
    exif = PIL.Image.Exif()
    exif[0x0112] = orientation
    stored = PICTURE.transpose(turns[orientation - 2]) if orientation > 1 else PICTURE
    assert blocks_of(saved(stored, kind, exif=exif.tobytes())) == pytest.approx(BLOCKS, abs=8)


@pytest.mark.parametrize(("mode", "kind"), [("CMYK", "JPEG"), ("CMYK", "TIFF"), ("RGBA", "PNG"), ("P", "PNG")])
def test_other_colour_modes_give_the_same_colours(mode, kind):
    picture = PICTURE.quantize(6) if mode == "P" else PICTURE.convert(mode)
    assert blocks_of(saved(picture, kind)) == pytest.approx(BLOCKS, abs=4)


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
@pytest.mark.parametrize("grey", [np.uint8(100), np.uint16(100 * 257)])
def test_greys_of_8_and_16_bits_keep_their_brightness(kind, grey):
    assert blocks_of(saved(PIL.Image.fromarray(np.full((48, 48), grey)), kind)).tolist() == [[[100] * 3]]


def test_a_colour_profile_is_applied_and_a_broken_one_ignored():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    for profile, expected in [(srgb, BLOCKS), (swapped, BLOCKS[..., ::-1]), (b"nonsense", BLOCKS)]:
        assert blocks_of(saved(PICTURE, "PNG", icc_profile=profile)) == pytest.approx(expected, abs=2)


def test_the_name_of_a_file_does_not_matter(tmp_path):
    (tmp_path / "été.jpg").write_bytes(saved(PICTURE, "PNG"))
    assert (decode_photo(tmp_path / "été.jpg", "photo") == np.asarray(PICTURE)).all()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF"])
@pytest.mark.parametrize("share", [0, 0.02, 0.5, 0.9])
def test_a_file_cut_short_is_unreadable(kind, share):
    content = saved(PICTURE, kind)
    assert refusal(content[: int(share * len(content))]) == "unreadable_image"


def test_text_a_folder_and_a_missing_file_are_unreadable(tmp_path):
    assert {refusal(source) for source in (b"blue 7", tmp_path, tmp_path / "gone.jpg")} == {"unreadable_image"}


@pytest.mark.parametrize("side", [11_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    png = saved(PICTURE, "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    assert refusal(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]) == "too_large"


def test_too_many_bytes_are_refused():
    assert refusal(bytes(MAX_BYTES + 1)) == "too_large"


def test_real_cameras_files_are_read(shared):
    photos = {
        path.name: decode_photo(path, path.name) for path in (shared / "formats").iterdir() if path.suffix != ".mp4"
    }
    assert all(photo.dtype == np.uint8 and photo.shape[2] == 3 and photo.std() > 1 for photo in photos.values())
    assert photos["iphone8_rotated_p3.heic"].shape == (4032, 3024, 3)
    assert np.abs(photos["exif_orientation_5.jpg"].astype(int) - photos["exif_orientation_6.jpg"]).mean() < 5


@pytest.mark.parametrize(("share", "is_whole"), [(1.0, True), (0.5, False)])
def test_a_trailer_in_place_of_the_end_marker_is_harmless_only_after_the_last_row(share, is_whole):
    saved = io.BytesIO()
    PIL.Image.fromarray(np.random.default_rng(1).integers(0, 255, (64, 96, 3), np.uint8)).save(saved, "JPEG")
    data = saved.getvalue()[: int(share * saved.tell()) - 2] + b"\0\0\xff\x02SEFT" * 40
    if is_whole:
        assert (decode_photo(data, "photo") == decode_photo(saved.getvalue(), "photo")).all()
    else:
        with pytest.raises(WinkeyeError, match="cut short"):
            decode_photo(data, "photo")
