"""The real server, in a process of its own."""

import signal
import socket
import ssl
import sys
from contextlib import closing, suppress

import httpx2
import psutil

from benchmarks.kit.serving import Server
from tests.recorder.stand_ins import eventually, jpeg_of


def hosts_of(server, port):
    sockets = psutil.Process(server.process.pid).net_connections()
    return [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN and each.laddr.port == port]


def test_the_port_opens_for_a_phone_is_as_open_as_the_server_and_ends_with_it(tmp_path):
    with closing(Server(tmp_path)) as server, socket.socket() as another_program:
        with suppress(OSError):
            another_program.bind(("127.0.0.1", server.port + 1))
            another_program.listen()
        assert server.client.get("/tables/1/phone/secure").json()["error"]["code"] == "bad_camera"
        assert not (tmp_path / "certificate.pem").exists()
        server.client.put("/api/tables/1/camera", json={"source": "phone"})
        page = httpx2.URL(server.client.get("/tables/1/phone/secure").headers["location"])
        assert (page.scheme, 1 < page.port - server.port < 10) == ("https", True)

        for may_join, host in ((True, "0.0.0.0"), (False, "127.0.0.1")):
            server.client.patch("/api/desk", json={"lan": may_join}).raise_for_status()
            eventually(lambda host=host: hosts_of(server, page.port) == [host])

        key = server.client.get("/api/tables/1/camera/link").json()["key"]
        trusting = ssl.create_default_context(cafile=tmp_path / "certificate.pem")
        with httpx2.Client(verify=trusting, trust_env=False, headers={"Authorization": f"Bearer {key}"}) as phone:
            assert phone.post(page.join("/api/tables/1/camera/frames"), content=jpeg_of(90), timeout=60).is_success
            if sys.platform != "win32":
                server.process.send_signal(signal.SIGINT)
                assert server.process.wait(60) == 0
    assert "Traceback" not in server.output and "ERROR" not in server.output
