from contextlib import closing

import av
import cv2
import numpy as np
import pytest

from tests.recorder.stand_ins import PASSWORD, eventually
from winkeye.recorder.cameras import feed, streams
from winkeye.recorder.cameras.addresses import parse_source
from winkeye.recorder.cameras.capture import grab_frame
from winkeye.recorder.cameras.feed import Feed
from winkeye.recorder.cameras.video import Video
from winkeye.rules.errors import WinkeyeError


@pytest.fixture
def video(tmp_path):
    """Four seconds at 10 frames a second, in red."""
    path = tmp_path / "game.avi"
    writer = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*"MJPG"), 10, (160, 90))
    for number in range(40):
        writer.write(np.full((90, 160, 3), (0, number, 200), np.uint8))
    writer.release()
    return path


@pytest.mark.parametrize(
    ("text", "label", "target"),
    [
        ("rtsp://ann:p@ss#%@cam.test:554/one", "rtsp://cam.test:554", "rtsp://ann:p%40ss%23%25@cam.test:554/one"),
        ("RTSP://ann:p%40ss@cam.test/one", "rtsp://cam.test", "rtsp://ann:p%40ss@cam.test/one"),
        ("http://ann:a/b?c@[::1]:81/video", "http://[::1]:81", "http://ann:a%2Fb%3Fc@[::1]:81/video"),
        ("http://cam.test:81/video?password=p@ss", "http://cam.test:81", "http://cam.test:81/video?password=p@ss"),
        (" 987 ", "Camera 987", "987"),
        ("usb:0123abcd:Cam: one@home", "Cam: one@home (0123)", "usb:0123abcd:Cam: one@home"),
    ],
)
def test_a_source_is_shown_without_its_password_and_reads_back_the_same(text, label, target):
    source = parse_source(text)
    assert (source.label, source.target) == (label, target)
    assert parse_source(source.target) == source
    assert "ss" not in repr(source)


@pytest.mark.parametrize("text", ["rstp://ann:hunter2@cam.test/", "ann:hunter2@cam.test/video", "http://ann:hunter2@"])
def test_a_mistyped_address_is_refused_without_being_echoed(text):
    with pytest.raises(WinkeyeError) as refusal:
        parse_source(text)
    assert refusal.value.code == "bad_camera"
    assert "hunter2" not in refusal.value.message


def test_a_password_with_awkward_characters_works(mjpeg):
    assert grab_frame(mjpeg.address).shape == (180, 320, 3)


def test_a_wrong_password_is_in_no_error_or_output(mjpeg, capfd):
    with pytest.raises(WinkeyeError) as refusal:
        grab_frame(mjpeg.address.replace(PASSWORD, "s3cr@wrong"))
    assert refusal.value.code == "no_camera"
    assert "s3cr" not in refusal.value.message + "".join(capfd.readouterr())


def test_a_stream_that_stalls_is_offline_then_recovers_unaided(mjpeg, monkeypatch):
    monkeypatch.setattr(streams, "READ_TIMEOUT_S", 0.3)
    monkeypatch.setattr(feed, "RETRY_S", 0.05)
    with closing(Feed(parse_source(mjpeg.address))) as frames:
        eventually(lambda: frames.newest)
        mjpeg.flowing.clear()
        assert "gives no picture" in eventually(lambda: frames.trouble)
        mjpeg.level = 200
        mjpeg.flowing.set()
        eventually(lambda: frames.newest.image.mean() > 190)
        assert frames.trouble is None


def test_a_slow_reader_is_given_the_newest_frame_and_no_backlog(mjpeg):
    with closing(Feed(parse_source(mjpeg.address))) as frames:
        first = eventually(lambda: frames.frame_after(None, 1))
        for level in (140, 180, 220):
            mjpeg.level = level
            eventually(lambda: abs(frames.newest.image.mean() - mjpeg.level) < 5)
        assert frames.frame_after(first, 1).image.mean() == pytest.approx(220, abs=5)


def test_a_video_gives_rgb_frames_with_its_own_times(video):
    frames = Video(video)
    times = [frame.time_s for frame in frames]
    assert times == pytest.approx(np.arange(40) / 10)
    assert (frames.duration_s, frames.cut_short) == (4, None)
    assert grab_frame(str(video))[0, 0] == pytest.approx((200, 0, 0), abs=6)


def test_a_video_that_is_cut_short_gives_its_frames_and_says_so(video):
    data = video.read_bytes()
    video.write_bytes(data[: (data.index(b"movi") + len(data)) // 2])
    frames = Video(video)
    assert 10 < len(list(frames)) < 30
    assert "cut short" in frames.cut_short


def test_a_video_as_a_live_source_keeps_its_pace_and_ends(video):
    data = video.read_bytes()
    video.write_bytes(data[: data.index(b"movi") + (len(data) - data.index(b"movi")) // 5])
    with closing(Feed(parse_source(str(video)))) as frames:
        eventually(lambda: frames.has_ended)
        assert frames.newest.time_s <= frames.progress_s
        assert "cut short" in frames.trouble


@pytest.mark.parametrize("content", [None, b"", b"not a video"])
def test_an_unreadable_video_is_refused(tmp_path, content):
    if content is not None:
        (tmp_path / "game.mp4").write_bytes(content)
    with pytest.raises(WinkeyeError) as refusal:
        list(Video(tmp_path / "game.mp4"))
    assert refusal.value.code == "unreadable_video"


def test_phone_video_is_upright(shared):
    assert grab_frame(str(shared / "formats" / "android_4k60_rot90.mp4")).shape == (3840, 2160, 3)


def test_oblong_pixels_are_made_square(shared):
    assert grab_frame(str(shared / "awkward" / "wide-pixels.mp4")).shape == (1080, 1920, 3)


@pytest.mark.parametrize("text", ["192.168.1.5:8080/video?pwd=hunter2", "192.168.1.5", "phone.local/v", "phone:4747"])
def test_an_address_without_its_beginning_is_told_what_to_add(text):
    with pytest.raises(WinkeyeError, match="Put http:// or rtsp:// in front") as refusal:
        parse_source(text)
    assert "hunter2" not in refusal.value.message


@pytest.mark.parametrize("text", ["192.168.1.5.mp4", "C:\\games\\1.mp4", "C:1", "http.mp4", "12:30.mp4"])
def test_a_file_is_not_taken_for_an_address(text):
    assert parse_source(text).kind == "file"


@pytest.mark.parametrize("angle", [0, 90, 180, -90])
def test_a_video_is_turned_as_its_header_says(tmp_path, angle):
    stored = np.zeros((48, 80, 3), np.uint8)
    stored[:16, :16] = 255
    with av.open(tmp_path / "phone.mp4", "w") as container:
        stream = container.add_stream("libx264", 5, width=80, height=48)
        stream.set_display_rotation(angle)
        container.mux([*stream.encode(av.VideoFrame.from_ndarray(stored)), *stream.encode()])
    assert np.array_equal(grab_frame(str(tmp_path / "phone.mp4")) > 128, np.rot90(stored, angle // 90) > 128)
