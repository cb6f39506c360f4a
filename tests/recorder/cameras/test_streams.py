import shutil
import ssl
import subprocess
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import islice

import av
import numpy as np
import pytest

from tests.recorder.stand_ins import PASSWORD, MjpegCamera, eventually
from winkeye.recorder.cameras import feed, repeats, streams
from winkeye.recorder.cameras.addresses import parse_source
from winkeye.recorder.cameras.capture import frames_of, probe
from winkeye.recorder.cameras.feed import Feed
from winkeye.recorder.cameras.repeats import Repeats
from winkeye.rules.errors import WinkeyeError


@pytest.fixture
def h264():
    """A still scene at 5 frames a second with key frames 10 s apart, joined just after one, and sent unpaced."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"".join(sent))

    class Tape(list):
        write = list.append

    sent = Tape()
    with av.open(sent, "w", "mpegts") as container:
        options = {"g": "50", "sc_threshold": "0", "tune": "zerolatency"}
        stream = container.add_stream("libx264", 5, options, width=64, height=48)
        still = np.full((48, 64, 3), 100, np.uint8)
        container.mux([packet for _ in range(110) for packet in stream.encode(av.VideoFrame.from_ndarray(still))][1:])
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield parse_source(f"http://127.0.0.1:{server.server_port}/video")
        server.shutdown()


@pytest.mark.parametrize(
    ("right", "wrong", "advice"),
    [
        ("/video", "/", "home page"),
        ("/video", "/shot.jpg", "single photo"),
        ("/video", "/vidoe", "nothing at that address"),
        (PASSWORD, "s3cr@wrong", "name or password"),
    ],
)
def test_a_likely_wrong_address_gets_its_own_advice(mjpeg, right, wrong, advice):
    with pytest.raises(WinkeyeError, match=advice) as refusal:
        probe(parse_source(mjpeg.address.replace(right, wrong)))
    assert "s3cr" not in refusal.value.message


def test_an_app_that_is_not_running_is_told_from_a_camera_that_is_off(mjpeg):
    mjpeg.close()
    with pytest.raises(WinkeyeError, match="app is running"):
        probe(parse_source(mjpeg.address))


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_a_camera_that_signs_its_own_certificate_opens(tmp_path):
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=cam -keyout key -out cert"
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    with closing(MjpegCamera(tls)) as camera:
        assert probe(parse_source(camera.address)).size_px == (320, 180)


def test_a_stream_that_changes_size_shows_its_new_one(mjpeg):
    with closing(Feed(parse_source(mjpeg.address))) as frames:
        assert eventually(lambda: frames.newest).mode.size_px == (320, 180)
        mjpeg.size = (100, 56)
        eventually(lambda: frames.newest.mode.size_px == (100, 56))
        assert frames.newest.image.shape == (56, 100, 3)


def test_a_stream_begins_at_its_first_key_frame_and_marks_the_others(h264):
    with closing(frames_of(h264)) as frames:
        first = list(islice(frames, 52))
        assert [number for number, frame in enumerate(first) if frame.is_key] == [0, 50]
        assert first[0].image().mean() == pytest.approx(100, abs=3)


@pytest.mark.parametrize(
    ("times_s", "threads"),
    [
        ([], 1),
        ([7, 7], 1),
        ([0, 0.2, 0.4, 0.6], 1),
        ([0, 0.1, 0.2], 2),
        ([0, 3 / 30, 1 / 30, 2 / 30], 4),
        ([0, 0.001], 4),
    ],
)
def test_a_slow_camera_gets_one_decoding_thread_so_that_no_frame_is_held_back(times_s, threads):
    assert streams.threads_for(times_s) == threads


def test_a_stream_with_no_key_frame_in_time_is_explained(h264, monkeypatch):
    monkeypatch.setattr(streams, "KEY_FRAME_TIMEOUT_S", -1)
    with pytest.raises(WinkeyeError, match="key frame"):
        probe(h264)


def test_a_codecs_identical_frames_between_key_frames_are_not_a_frozen_camera(h264, monkeypatch):
    monkeypatch.setattr(repeats, "FROZEN_AFTER_S", 0)
    monkeypatch.setattr(repeats, "COMPARE_EVERY_S", 0)
    monkeypatch.setattr(feed, "RETRY_S", 600)
    with closing(Feed(h264)) as frames:
        eventually(lambda: frames.trouble)
        assert frames.newest
        assert not frames._repeats.is_frozen


def test_a_camera_that_repeats_one_frame_is_in_trouble_until_its_picture_changes(mjpeg, monkeypatch):
    monkeypatch.setattr(repeats, "FROZEN_AFTER_S", 0.1)
    monkeypatch.setattr(repeats, "COMPARE_EVERY_S", 0.02)
    monkeypatch.setattr(feed, "REOPEN_FROZEN_AFTER_S", 0)
    monkeypatch.setattr(feed, "RETRY_S", 0.02)
    mjpeg.is_frozen = True
    with closing(Feed(parse_source(mjpeg.address))) as frames:
        assert "same picture" in eventually(lambda: frames.trouble)
        assert frames.frame_after(frames.newest, 0.6) is None
        monkeypatch.setattr(repeats, "FROZEN_AFTER_S", 600)
        mjpeg.level = 200
        eventually(lambda: frames.trouble is None and frames.newest.image.mean() > 190)


@pytest.mark.parametrize(
    ("levels_by_time", "is_frozen"),
    [
        ({0: 1, 2: 1, 4: 1}, False),
        ({0: 1, 2: 1, 5: 1}, True),
        ({0: 1, 10: 1}, False),
        ({0: 1, 10: 1, 20: 1}, True),
        ({0: 1, 10: 1, 20: 1, 21: 2}, False),
    ],
)
def test_frozen_takes_five_seconds_and_three_key_frames_alike_to_the_pixel(levels_by_time, is_frozen):
    seen = Repeats()
    for time_s, level in levels_by_time.items():
        image = np.zeros((9, 9, 3), np.uint8)
        image[5, 7, 1] = level
        seen.compare(image, time_s)
    assert seen.is_frozen is is_frozen


def test_a_fault_in_the_draining_thread_is_shown_without_the_password_and_passes(mjpeg, monkeypatch, caplog):
    def fail(source):
        raise ValueError(source.target)

    monkeypatch.setattr(feed, "RETRY_S", 0.02)
    monkeypatch.setattr(feed, "frames_of", fail)
    with closing(Feed(parse_source(mjpeg.address))) as frames:
        trouble = eventually(lambda: frames.trouble)
        monkeypatch.setattr(feed, "frames_of", frames_of)
        eventually(lambda: frames.newest)
    assert "ValueError" in trouble
    assert len(caplog.records) == 1
    assert "s3cr" not in trouble + caplog.text
