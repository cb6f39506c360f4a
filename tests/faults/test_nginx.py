"""docs/nginx.conf, unchanged, with the site.conf of docs/streaming.md. Loopback stands in for the tunnel."""

import os
import re
import shutil
import socket
import ssl
import subprocess
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import httpx2
import pytest

from benchmarks.kit.serving import TOKEN, Server, free_port
from tests.faults.conftest import refusal, states
from tests.recorder.stand_ins import eventually, jpeg_of, shot

DOCS = Path(__file__).parents[2] / "docs"
TABLE, EVENTS = "/api/tables/1", "/api/tables/1/events"
SCORER = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture(scope="module")
def nginx():
    """Starts nginx on one port, in front of another."""
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not (program and shutil.which("openssl")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs nginx and openssl to be installed")

    @contextmanager
    def start(port, hall_port):
        # Started by root, nginx's workers run as nobody, who can't enter pytest's own folders.
        with TemporaryDirectory(prefix="winkeye-nginx-") as name:
            (folder := Path(name)).chmod(0o755)
            shutil.copy(DOCS / "nginx.conf", folder)
            write_site(folder, port, hall_port)
            with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-g", "daemon off;"]) as process:
                try:
                    eventually(lambda: process.poll() is not None or is_listening(port))
                    assert process.poll() is None
                    yield folder
                finally:
                    process.terminate()

    return start


def write_site(folder, port, hall_port):
    site = re.search(r"```nginx\n(.*?)```", (DOCS / "streaming.md").read_text("utf-8"), re.S)[1]
    ours = {"443": f"127.0.0.1:{port}", "8001": str(hall_port), "/etc/letsencrypt/live/winks.example.org": str(folder)}
    (folder / "site.conf").write_text(re.sub("|".join(ours), lambda theirs: ours[theirs[0]], site))
    certify = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
        " -addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
    )
    subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)


def is_listening(port):
    with socket.socket() as connection:
        return connection.connect_ex(("127.0.0.1", port)) == 0


def browser(folder, port):
    trusted = ssl.create_default_context(cafile=folder / "fullchain.pem")
    unlimited = httpx2.Limits(max_connections=None)
    return httpx2.Client(
        base_url=f"https://127.0.0.1:{port}", verify=trusted, trust_env=False, timeout=60, limits=unlimited
    )


@pytest.fixture(scope="module")
def site(nginx, tmp_path_factory):
    port = free_port()
    url = f"https://127.0.0.1:{port}"
    with (
        closing(Server(tmp_path_factory.mktemp("data"), "--public-url", url)) as hall,
        nginx(port, hall.port) as folder,
    ):
        yield SimpleNamespace(hall=hall, folder=folder, port=port, url=url)


@pytest.fixture
def home(site):
    """A browser at home, at the start of a game."""
    site.hall.post(f"{TABLE}/games", {"first": "blue"})
    with browser(site.folder, site.port) as client:
        yield client


@pytest.mark.parametrize("path", [f"{TABLE}/stream", "/api/stream"])
def test_a_stream_brings_each_shot_with_nothing_held_back(site, home, path):
    with home.stream("GET", path) as stream:
        viewer = states(stream)
        assert next(viewer)["to_play"] == "blue"
        assert site.hall.post(EVENTS, shot("blue-1")) == next(viewer)


def test_the_state_comes_from_the_cache_and_catches_up_but_the_scorers_is_always_fresh(site, home):
    cached = eventually(lambda: (reply := home.get(TABLE)).headers["x-cache"] == "HIT" and reply)
    assert cached.headers["cache-control"] == "no-cache"
    state = site.hall.post(EVENTS, shot("blue-1"))
    latest = eventually(lambda: (reply := home.get(TABLE)).json() == state and reply)
    unchanged = home.get(TABLE, headers={"If-None-Match": latest.headers["etag"]})
    assert unchanged.status_code == 304
    state = site.hall.post(EVENTS, {"type": "pass"})
    assert home.get(TABLE, headers=SCORER).json() == state


def test_the_time_that_the_pages_clocks_go_by_moves_on_while_the_state_stays_the_same(home):
    first = home.get(TABLE, headers=SCORER).headers
    unchanged = {"If-None-Match": first["etag"]}
    eventually(lambda: float(home.get(TABLE, headers=unchanged).headers["server-time"]) > float(first["server-time"]))


def test_past_the_limit_on_streams_a_spectator_polls_instead(home):
    most = int(re.search(r"limit_conn streams (\d+)", (DOCS / "nginx.conf").read_text("utf-8"))[1])
    with ExitStack() as tabs:
        statuses = [tabs.enter_context(home.stream("GET", "/api/stream")).status_code for _ in range(most + 1)]
        assert (statuses[0], statuses[-1]) == (200, 429)
        assert home.get("/api/tables").status_code == 200


def test_the_scorers_link_works_from_home_and_gives_a_spectator_nothing(site, home):
    photo = {"photo": jpeg_of(9) + bytes(3 * 2**20)}
    reply = home.get(f"/scorer?token={TOKEN}")
    assert (reply.headers["location"], "Secure" in reply.headers["set-cookie"]) == ("/", True)
    assert home.get("/api/session").json()["scorer"]
    assert home.post(EVENTS, json=shot("blue-1"), headers={"Origin": site.url}).status_code == 200
    assert refusal(home.post(EVENTS, json=shot(), headers={"Origin": "https://other.test"})) == (403, "other_site")
    assert home.post("/api/score/upright", files=photo).status_code == 200

    home.cookies.clear()
    assert not home.get("/api/session").json()["scorer"]
    assert refusal(home.post(EVENTS, json=shot())) == (401, "unauthorised")
    assert refusal(home.post("/api/score/upright", files=photo)) == (401, "unauthorised")
    assert [home.get(path).status_code for path in ("/tables/1/overlay", "/static/lib/feed.js")] == [200, 200]


def test_with_the_tunnel_down_no_state_is_served_and_the_token_is_in_no_log(nginx):
    with socket.socket() as tunnel:
        tunnel.bind(("127.0.0.1", 0))
        with nginx(port := free_port(), tunnel.getsockname()[1]) as folder, browser(folder, port) as home:
            assert [home.get(path).status_code for path in (f"/scorer?token={TOKEN}", TABLE)] == [502, 502]
            logs = "".join(log.read_text() for log in folder.glob("*.log"))
    assert TABLE in logs
    assert TOKEN not in logs
