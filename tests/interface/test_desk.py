import socket
from contextlib import closing
from urllib.parse import urlsplit

from benchmarks.kit.serving import scorer_at
from tests.interface.desk_rig import WIFI, Laptop, needs_linux
from winkeye.hall.desk.notes import LastSettings, Running


@needs_linux
def test_two_starts_at_once_open_one_desk_with_the_last_settings_after_a_crash_and_beside_a_busy_port(tmp_path):
    with closing(Laptop(tmp_path)) as laptop, socket.create_server(("127.0.0.1", 0)) as busy:
        laptop.data.mkdir()
        LastSettings(port=(port := busy.getsockname()[1]), lan=True).save(laptop.data)
        Running(url=f"http://127.0.0.1:{port}").save(laptop.data)
        starts = laptop.start(), laptop.start()
        first, second = laptop.opened(2)
        assert first == second
        assert urlsplit(first).port != port
        with scorer_at(urlsplit(first).port) as client:
            assert client.get(first).headers["location"] == "/desk"
            assert urlsplit(client.get("/api/session").json()["url"]).hostname == WIFI
            client.post("/api/desk/stop").raise_for_status()
        assert [start.wait(60) for start in starts] == [0, 0]
    assert LastSettings.read(laptop.data).port == port


def test_settings_that_cant_be_read_are_done_without(tmp_path):
    for text in ("{", '{"format": 2, "lan": true}', '{"port": 0}'):
        (tmp_path / "settings.json").write_text(text)
        assert LastSettings.read(tmp_path) == LastSettings()
