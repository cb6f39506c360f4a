import socket
from types import SimpleNamespace
from unittest.mock import AsyncMock

import psutil
import pytest

from tests.recorder.stand_ins import awaited
from winkeye.api.serving.network import checked_public_url, listen, networks, urls
from winkeye.api.serving.server import next_client
from winkeye.rules.errors import WinkeyeError


def test_the_link_for_phones_is_on_the_wifi_and_not_on_a_virtual_network(monkeypatch):
    cards = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "en5": "169.254.3.3",
        "down": "10.0.0.2",
        "Wi-Fi": "192.168.1.9",
    }
    addresses = {name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, address in cards.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "down") for name in cards})
    assert urls("0.0.0.0", 8000) == ["http://192.168.1.9:8000", "http://172.17.0.1:8000"]
    assert urls("::1", 8000) == ["http://[::1]:8000"]


@pytest.mark.parametrize("name", ["nordlynx", "NordLynx", "vEthernet (WSL (Hyper-V firewall))", "utun4"])
def test_a_vpn_or_wsl_is_known_by_its_name(monkeypatch, name):
    card = SimpleNamespace(family=socket.AF_INET, address="10.5.0.2", isup=True)
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: {name: [card]})
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {name: card})
    assert [each.is_virtual for each in networks()] == [True]


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="needs IPv6")
def test_the_link_works_when_listening_on_every_ipv6_address(monkeypatch):
    monkeypatch.setattr(psutil, "net_if_addrs", dict)
    with listen("::", 0) as listener:
        port = listener.getsockname()[1]
        assert urls("::", port) == [f"http://127.0.0.1:{port}"]
        socket.create_connection(("127.0.0.1", port)).close()


def test_a_client_that_hangs_up_while_being_accepted_stops_no_other():
    gone = OSError(22, "The specified network name is no longer available")
    gone.winerror = 64
    accept = AsyncMock(side_effect=[gone, ConnectionResetError(), "client", OSError(9, "closed")])
    assert awaited(next_client(accept)) == "client"
    with pytest.raises(OSError, match="closed"):
        awaited(next_client(accept))


@pytest.mark.parametrize("url", ["winks.test", "ftp://winks.test", "https://winks.test/club", "https://a:b@winks.test"])
def test_a_public_url_must_be_a_whole_site(url):
    with pytest.raises(WinkeyeError, match="--public-url"):
        checked_public_url(url)


def test_a_qr_code_is_only_ever_for_our_own_pages(spectator):
    assert spectator.get("/api/qr.svg?path=/tables/1").headers["content-type"] == "image/svg+xml"
    assert spectator.get("/api/qr.svg?path=@other.test").status_code == 422
