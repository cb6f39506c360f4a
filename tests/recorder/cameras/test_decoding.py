import io

import av
import numpy as np
import PIL.Image
import pytest

from winkeye.recorder.cameras import decoding
from winkeye.recorder.cameras.decoding import RgbConverter, video_stream
from winkeye.rules.errors import WinkeyeError
from winkeye.vision.decode import decode_photo

# A red wink's colour in sRGB, and by the standards' formulae in HLG (white at 203 nits) and in Display P3.
SRGB, HLG, P3 = (200, 30, 40), (156, 61, 46), (184, 50, 49)


def filled(colour):
    return np.full((64, 64, 3), colour, np.uint8)


def test_an_hdr_frame_comes_out_in_srgb():
    frame = av.VideoFrame.from_ndarray(filled(HLG), "rgb24").reformat(format="yuv420p10le")
    frame.color_trc, frame.color_primaries = 18, 9
    assert RgbConverter().upright(frame, None, (64, 64))[9, 9] == pytest.approx(SRGB, abs=6)


@pytest.mark.parametrize(("stored", "primaries"), [(P3, 12), (SRGB, 1)])
def test_a_heif_that_only_labels_its_colours_comes_out_in_srgb(stored, primaries):
    labels = {"color_primaries": primaries, "transfer_characteristics": 13}
    PIL.Image.fromarray(filled(stored)).save(heif := io.BytesIO(), "HEIF", quality=95, **labels)
    assert decode_photo(heif.getvalue(), "photo")[9, 9] == pytest.approx(SRGB, abs=6)


def test_a_video_that_is_too_large_is_refused_by_its_header(monkeypatch):
    monkeypatch.setattr(decoding, "MOST_PIXELS", 63 * 63)
    PIL.Image.fromarray(filled(SRGB)).save(video := io.BytesIO(), "JPEG")
    video.seek(0)
    with pytest.raises(WinkeyeError, match="64 × 64"):
        video_stream(av.open(video))
