from tests.recorder.stand_ins import awaited
from winkeye.api.streams import STATES_KEPT, Channel
from winkeye.hall.tables.display import Snapshot


def received(changes, count):
    """What a viewer of two tables is sent who stops reading while table 1 changes."""

    async def watch():
        channel = Channel([Snapshot(1, 0, b"0"), Snapshot(2, 0, b"other")])
        viewer = channel.messages()
        messages = [await anext(viewer), await anext(viewer)]
        for version in range(1, changes + 1):
            channel.publish(Snapshot(1, version, b"%d" % version))
        return messages + [await anext(viewer) for _ in range(count)]

    return [message.removeprefix(b"data: ").strip().decode() for message in awaited(watch())]


def test_a_viewer_gets_each_table_on_connecting_and_then_every_change():
    assert received(3, 3) == ["0", "other", "1", "2", "3"]


def test_a_stalled_viewer_has_no_backlog_and_skips_to_the_present():
    assert received(10 * STATES_KEPT, 2) == ["0", "other", str(10 * STATES_KEPT), "other"]


def test_past_the_limit_a_viewer_is_refused_but_can_still_poll(spectator):
    viewers = spectator.app.state.site.viewers
    assert viewers.count > 1000
    viewers.taken = viewers.count
    assert spectator.get("/api/tables/1/stream").json()["error"]["code"] == "busy"
    assert spectator.get("/api/tables/1").status_code == 200
