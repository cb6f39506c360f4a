from benchmarks.kit.serving import full_shot
from benchmarks.kit.viewers import stalled
from tests.faults.conftest import winkeye_after
from tests.recorder.stand_ins import eventually


def test_a_viewer_who_stops_reading_is_dropped_without_an_error(serve):
    server = serve(program=winkeye_after("from winkeye.api import streams; streams.STALLED_AFTER_S = 0.2"))
    server.post("/api/tables/1/games", {"first": "blue"})

    def viewers():
        return server.client.get("/api/health").json()["viewers"]

    with stalled(server.port, 1):
        eventually(viewers)
        eventually(lambda: server.post("/api/tables/1/events", full_shot(0)) and not viewers())
        server.post("/api/tables/1/events", full_shot(1))
    server.close()
    assert server.output.endswith("Ctrl-C stops the server.\n")
