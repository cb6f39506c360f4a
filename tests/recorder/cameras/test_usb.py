import subprocess
import sys
import threading
from contextlib import closing
from itertools import islice
from types import SimpleNamespace

import cv2
import pytest

from tests.recorder.direct_show import MJPG, Webcam, _Capture
from tests.recorder.stand_ins import calibration_for, eventually
from winkeye.hall.storage.database import Database
from winkeye.hall.storage.setups import Setups
from winkeye.recorder.cameras import devices, feed, usb
from winkeye.recorder.cameras.addresses import parse_source, unknown_usb_source
from winkeye.recorder.cameras.capture import CaptureMode, frames_of, grab_frame, probe, usb_cameras
from winkeye.recorder.cameras.feed import Feed
from winkeye.recorder.cameras.frames import LEAST_FRAME_GAP_S
from winkeye.recorder.live import camera_process
from winkeye.recorder.live.camera_reports import Reply
from winkeye.recorder.live.setup import Setup
from winkeye.rules.errors import WinkeyeError


@pytest.fixture
def twins(direct_show):
    direct_show.cameras += [Webcam("BRIO", socket=1, level=50), Webcam("BRIO", socket=2, level=200)]
    return direct_show.cameras


@pytest.fixture
def setups(tmp_path):
    with closing(Database(tmp_path)) as database:
        (setups := Setups(database)).add_tables(2)
        yield setups


def test_cameras_are_listed_by_name_in_the_mode_that_they_really_give(twins):
    found = usb_cameras()
    assert list(found.values()) == [CaptureMode(160, 90, 30)] * 2
    assert len({source.label for source in found if source.label.startswith("BRIO")}) == 2
    assert [parse_source(source.target) for source in found] == [parse_source("0"), parse_source("1")] == list(found)
    assert list(usb_cameras(frozenset({parse_source("0")}))) == [parse_source("1")]


@pytest.mark.parametrize(
    ("compressed", "uncompressed", "chosen"),
    [((3840, 2160), (3840, 2160), (3840, 2160)), ((1920, 1080), (2304, 1536), (1920, 1080))],
)
def test_the_largest_compressed_mode_is_chosen(direct_show, compressed, uncompressed, chosen):
    direct_show.cameras.append(Webcam("C", 1, 100, ((640, 480), compressed), ((640, 480), (1920, 1080), uncompressed)))
    assert probe(parse_source("0")).size_px == chosen
    assert (direct_show.opened[0].fourcc, direct_show.opened[0].is_released) == (MJPG, True)


def test_a_slow_start_is_waited_for_and_its_dark_frame_passed_over(direct_show):
    direct_show.cameras.append(Webcam("C", 1, late_frames=3))
    assert grab_frame("0")[9, 9, 0] == 100


def test_a_camera_that_grabs_but_never_gives_a_picture_is_given_up(direct_show, monkeypatch):
    monkeypatch.setattr(usb, "READ_TIMEOUT_S", 0.05)
    direct_show.cameras.append(Webcam("C", 1, late_frames=10**9))
    with pytest.raises(WinkeyeError, match="Check its cable"):
        grab_frame("0")


def test_a_grab_that_returns_at_once_is_not_spun_on(twins, direct_show):
    with closing(frames_of(parse_source("0"))) as frames:
        list(islice(frames, 3))
    assert direct_show.opened[0].grabs <= 3 * (LEAST_FRAME_GAP_S / usb.PAUSE_S + 2)


def test_no_camera_takes_an_unplugged_ones_place_and_it_returns_under_any_number(twins, monkeypatch):
    monkeypatch.setattr(feed, "RETRY_S", 0.02)
    with closing(Feed(parse_source("0"))) as frames:
        eventually(lambda: frames.newest)
        ours = twins.pop(0)
        eventually(lambda: "the socket that it was in" in (frames.trouble or ""))
        assert frames.newest.image[9, 9, 0] == 50
        ours.level = 60
        twins.append(ours)
        eventually(lambda: frames.newest.image[9, 9, 0] == 60 and frames.trouble is None)


def test_a_camera_that_takes_the_number_during_the_opening_is_refused(twins, direct_show):
    direct_show.while_opening = twins.reverse
    with pytest.raises(WinkeyeError, match="while it was being opened"):
        grab_frame("0")


def test_a_number_that_no_camera_had_is_not_given_to_a_later_one(direct_show):
    source = parse_source("0")
    direct_show.cameras.append(Webcam("Built in", 1))
    with pytest.raises(WinkeyeError, match="No camera had that number"):
        probe(source)


def test_a_set_up_stored_by_number_keeps_its_calibration_and_then_its_camera(twins, setups):
    stored_by_0_1, camera = unknown_usb_source(1), parse_source("1")
    setups.choose(1, stored_by_0_1)
    setups.save(1, stored_by_0_1, Setup(calibration=calibration_for((160, 90))))
    assert setups.sources() == {1: camera, 2: None}
    twins.reverse()
    setups.choose(1, parse_source("0"))
    assert setups.sources()[1] == camera
    assert setups.load(1).calibration.size_px == (160, 90)


def test_a_stored_number_is_not_given_another_tables_camera(twins, setups):
    setups.choose(1, parse_source("1"))
    setups.choose(2, unknown_usb_source(1))
    assert setups.sources() == {1: parse_source("1"), 2: unknown_usb_source(1)}


def test_starting_before_the_camera_is_plugged_in_forgets_neither_it_nor_its_calibration(twins, setups):
    setups.choose(1, camera := parse_source("1"))
    setups.save(1, camera, Setup(calibration=calibration_for((160, 90))))
    setups.choose(2, parse_source("0"))
    twins.pop()
    setups.choose(1, parse_source("1"))
    setups.choose(2, parse_source("7"))
    assert setups.sources() == {1: camera, 2: unknown_usb_source(7)}
    assert setups.load(1).calibration.size_px == (160, 90)


def test_a_mac_waits_past_a_grab_that_gives_up_and_keeps_1440p(direct_show, monkeypatch):
    monkeypatch.setattr(usb, "BACKEND", cv2.CAP_AVFOUNDATION)
    grabs = iter([False, False])
    monkeypatch.setattr(_Capture, "grab", lambda _: next(grabs, True))
    monkeypatch.setattr(_Capture, "get", lambda self, name: self.size[0] * (name == cv2.CAP_PROP_FRAME_WIDTH))
    direct_show.cameras.append(Webcam("C", 1, compressed=((1920, 1080), (2560, 1440))))
    assert probe(parse_source("0")).size_px == (2560, 1440)


def test_while_a_macs_camera_is_unplugged_its_process_lists_cameras_on_its_main_thread(monkeypatch):
    listed_on = []
    unplugged = SimpleNamespace(
        has_ended=True, trouble="It isn't plugged in.", newest=None, frame_after=lambda *_: None
    )
    monkeypatch.setattr(camera_process, "Feed", lambda _: unplugged)
    monkeypatch.setattr(devices, "BACKEND", cv2.CAP_AVFOUNDATION)
    monkeypatch.setattr(devices, "plugged_in", lambda: listed_on.append(threading.current_thread()))
    pipe = SimpleNamespace(send=lambda _: None, recv=iter([Reply()]).__next__)
    with pytest.raises(StopIteration):
        camera_process.watch(pipe, unknown_usb_source(0), "")
    assert listed_on == [threading.main_thread()]


def test_without_the_media_libraries_winkeye_loads_and_names_them_when_asked_for_cameras():
    script = "import sys; sys.modules['cv2_enumerate_cameras'] = None; from winkeye.cli import app; app(['cameras'])"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "Media Feature Pack" in " ".join(done.stderr.split())
