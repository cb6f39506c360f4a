"""The server's port, and the addresses at which it is reached."""

import errno
import re
import socket
from dataclasses import dataclass
from ipaddress import IPv4Address

import psutil

from winkeye.api import limits
from winkeye.rules.errors import WinkeyeError

LOOPBACK, EVERY_ADDRESS = "127.0.0.1", ("0.0.0.0", "::")
# Containers, virtual machines and VPNs have private addresses too, which no phone in the hall can reach.
_VIRTUAL = re.compile(
    r"^(br-|veth|virbr|lxc|lxd|u?tun|tap|wg|zt|bridge|ppp|ipsec|cni|feth|vnic)|docker|podman|vmnet|vbox|virtual|wsl"
    r"|vpn|tailscale|nordlynx|wireguard|mullvad|proton|zerotier|hamachi|warp|cscotun|anyconnect|surfshark",
    re.I,
)


@dataclass(frozen=True)
class Network:
    name: str
    address: str
    is_virtual: bool


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        # The links for "::" are IPv4, like every hall's Wi-Fi, so it must answer to both.
        listener = socket.create_server(
            (host, port), family=family, backlog=limits.MOST_VIEWERS, dualstack_ipv6=host == "::"
        )
    except (OSError, TypeError, ValueError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            message = f"Port {port} is in use. Stop the program that has it, or choose another with --port."
            raise WinkeyeError("port_in_use", message) from None
        raise WinkeyeError("bad_address", f"Can't listen on {host}: {error}. Check --host and --port.") from None
    # Connections inherit this. Without it a reply's body waits for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def networks() -> list[Network]:
    """Those that this computer is on, the likeliest to work from a phone first. Nothing is sent to find them."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        Network(name, each.address, bool(_VIRTUAL.search(name)))
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET
        if not (IPv4Address(each.address).is_loopback or IPv4Address(each.address).is_link_local)
    ]
    return sorted(found, key=lambda each: (each.is_virtual, not IPv4Address(each.address).is_private))


def lan_addresses() -> list[str]:
    return [each.address for each in networks()]


def is_loopback(host: str) -> bool:
    return host in ("localhost", "::1") or host.startswith("127.")


def urls(host: str, port: int, addresses: list[str] | None = None) -> list[str]:
    """Where a server that listens on `host` is reached, best first. `addresses` saves looking for the computer's."""
    if host in EVERY_ADDRESS:
        return [f"http://{each}:{port}" for each in (lan_addresses() if addresses is None else addresses) or [LOOPBACK]]
    return [f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"]


def checked_public_url(text: str) -> str:
    if not re.fullmatch(r"https?://[^\s/?#@]{1,200}/?", text, re.I):
        raise WinkeyeError(
            "bad_url",
            "The public address (--public-url) must be a whole site with no path, as in https://winks.example.org.",
        )
    return text.rstrip("/").lower()
