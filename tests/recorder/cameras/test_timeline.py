import av
import numpy as np
import pytest

from winkeye.recorder.cameras.timeline import timed
from winkeye.recorder.cameras.video import Video


def moments(*stamps):
    return [(moment.time_s, moment.leaps) for moment, _ in timed((stamp, None) for stamp in stamps)]


@pytest.mark.parametrize("stamps", [(5, 6, 3600, 8, 9), (5, 6, -3600, 8, 9), (3600, 5, 6, 8, 9)])
def test_one_wild_stamp_is_lost(stamps):
    assert moments(*stamps)[-1] == (4, 0)


@pytest.mark.parametrize("stamps", [(0, 1, 2, 3, 7203, 7204, 7205), (10, 11, 12, 13, 0, 1, 2)])
def test_stamps_that_leap_or_start_again_are_counted_and_time_goes_on(stamps):
    time_s, leaps = moments(*stamps)[-1]
    assert leaps == 1
    assert 3 <= time_s <= 6


def test_frames_that_were_dropped_keep_their_time():
    assert moments(0, 1, 31, 32) == [(0, 0), (1, 0), (31, 0), (32, 0)]


def test_raw_h264_is_timed_by_its_header(tmp_path):
    with av.open(tmp_path / "raw.h264", "w", format="h264") as container:
        stream = container.add_stream("libx264", rate=10, width=64, height=64)
        for level in range(21):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.full((64, 64, 3), level, np.uint8))))
        container.mux(stream.encode())
    assert [frame.time_s for frame in Video(tmp_path / "raw.h264")][-1] == pytest.approx(2)
