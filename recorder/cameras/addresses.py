"""What a person types to name a camera: a number, an address, a video file or "phone"."""

import os
import re
import secrets
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from urllib.parse import quote

from winkeye.recorder.cameras.devices import Device, plugged_in
from winkeye.rules.errors import WinkeyeError

_HOST = r"(?:[A-Za-z0-9._-]+|\[[0-9A-Fa-f:.]+\])(?::[0-9]{1,5})?"
# A password runs to the last @, so it may hold @, # and %. An @ after "host/" is part of the path.
_ADDRESS = re.compile(
    rf"(?P<scheme>rtsps?|https?)://(?:(?!{_HOST}/)(?P<login>.*)@)?(?P<host>{_HOST})(?P<rest>[/?].*)?", re.I
)
_NO_SCHEME = re.compile(r"(?:[0-9]{1,3}(?:\.[0-9]{1,3}){3}|[\w.-]+\.local|[\w.-]{2,}:[0-9]{1,5})(?:[:/?].*)?", re.I)
_MISTYPED = re.compile(r"://|:[^\\/].*@|^(?:rtsps?|https?)(?::|//)", re.I)
_DEVICE = re.compile(r"usb:(?P<tag>[0-9a-f]{8}):(?P<name>.{1,200})")
_PHONE = re.compile(r"phone:[0-9a-f]{16}")
_ALREADY_ENCODED = re.compile(r"(?:[A-Za-z0-9._~!$&'()*+,;=:-]|%[0-9A-Fa-f]{2})*")


class SourceKind(StrEnum):
    USB = "usb"
    NETWORK = "network"
    FILE = "file"
    PHONE = "phone"


@dataclass(frozen=True)
class Source:
    kind: SourceKind
    label: str
    """Safe to show. Cameras take passwords in the path and the query too, so an address keeps only its host."""
    target: str = field(repr=False)
    """What opens it, password and all. `parse_source` reads it back as the same source."""


def usb_source(device: Device) -> Source:
    return Source(SourceKind.USB, f"{device.name} ({device.tag[:4]})", f"usb:{device.tag}:{device.name}")


def unknown_usb_source(number: int) -> Source:
    """For a number that no camera had. It never opens, since whatever takes that number later may be any camera."""
    return Source(SourceKind.USB, f"Camera {number}", str(number))


def new_phone() -> Source:
    """Whichever phone opens the link that is made from this source. Another source cancels that link."""
    return parse_source(f"phone:{secrets.token_hex(8)}")


def parse_source(text: str) -> Source:
    """A number means the camera that has it now, and the source stays with that camera when the numbers change."""
    text = text.strip()
    if re.fullmatch(r"[0-9]{1,3}", text):
        device = plugged_in().get(int(text))
        return usb_source(device) if device else unknown_usb_source(int(text))
    if text.lower() == "phone":
        return new_phone()
    if _PHONE.fullmatch(text):
        return Source(SourceKind.PHONE, "Phone", text)
    if named := _DEVICE.fullmatch(text):
        return usb_source(Device(named["name"], named["tag"]))
    if text.isprintable() and (address := _ADDRESS.fullmatch(text)):
        return _network_source(address)
    # A mistyped address must not be echoed as a file's name.
    if _NO_SCHEME.fullmatch(text) and not os.path.isfile(text):  # noqa: PTH113 (Path's raises for a long name)
        raise WinkeyeError(
            "bad_camera",
            "That camera's address lacks its beginning. Put http:// or rtsp:// in front, as the camera's app shows it.",
        )
    if not text or "\0" in text or _MISTYPED.search(text):
        raise WinkeyeError(
            "bad_camera",
            "That camera's address can't be read. Give a number from `winkeye cameras`, a video file, "
            "or an address such as rtsp://user:password@host:554/path or http://host:8080/video.",
        )
    return Source(SourceKind.FILE, Path(text).name, str(Path(text).absolute()))


def _network_source(address: re.Match[str]) -> Source:
    scheme, host, login = address["scheme"].lower(), address["host"], address["login"] or ""
    if not _ALREADY_ENCODED.fullmatch(login):
        login = quote(login, safe=":")
    return Source(
        SourceKind.NETWORK, f"{scheme}://{host}", f"{scheme}://{login}{'@' * bool(login)}{host}{address['rest'] or ''}"
    )
