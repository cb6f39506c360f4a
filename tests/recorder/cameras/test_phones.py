import time

import pytest

from tests.recorder.stand_ins import jpeg_of
from winkeye.recorder.cameras import phones
from winkeye.recorder.cameras.phones import Inbox, PhoneFeed, Posted
from winkeye.rules.errors import WinkeyeError


def test_only_the_newest_frame_waits_and_one_that_was_overtaken_is_dropped():
    inbox = Inbox()
    for time_s in (1.0, 2.0, 3.0):
        inbox.put(Posted(jpeg_of(100), time_s), "phone", None)
    with pytest.raises(WinkeyeError, match="dropped"):
        inbox.put(Posted(jpeg_of(100), 2.5), "phone", None)
    assert (inbox.take(0).time_s, inbox.take(0)) == (3.0, None)


def test_a_reloaded_page_takes_over_once_the_old_one_is_silent(monkeypatch):
    inbox = Inbox()
    inbox.put(Posted(jpeg_of(100), 1.0), "old", None)
    monkeypatch.setattr(phones, "SILENT_AFTER_S", 0)
    inbox.put(Posted(jpeg_of(100), 2.0), "new", None)
    assert inbox.take(0).time_s == 2.0


def test_a_phone_that_repeats_itself_or_falls_silent_is_not_live(monkeypatch):
    feed, now_s = PhoneFeed(), time.monotonic()
    for second in range(7):
        feed.take(Posted(jpeg_of(100), now_s + second))
    assert "same picture" in feed.trouble
    feed.take(Posted(jpeg_of(110), now_s + 7))
    assert (feed.trouble, feed.newest.time_s) == (None, now_s + 7)
    monkeypatch.setattr(phones, "SILENT_AFTER_S", -1)
    assert "stopped sending" in feed.trouble


def test_a_frame_of_padding_is_refused_without_being_read_through(monkeypatch):
    reads, read = [], phones._Header.read
    monkeypatch.setattr(phones._Header, "read", lambda *given: reads.append(1) or read(*given))
    with pytest.raises(WinkeyeError, match="isn't a JPEG"):
        Inbox().put(Posted(b"\xff\xd8" + b"\xff" * 2**23, 1.0), "phone", None)
    assert len(reads) < 2 * phones.MOST_HEADER_READS


def test_a_frame_that_comes_too_soon_is_dropped_unread():
    (inbox := Inbox()).put(Posted(jpeg_of(100), 1.0), "phone", None)
    with pytest.raises(WinkeyeError, match="was dropped"):
        inbox.put(Posted(b"no JPEG", 1.01), "phone", None)
