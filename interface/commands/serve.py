"""`winkeye serve`."""

from typing import Annotated

import typer

from winkeye.api.limits import MOST_TABLES
from winkeye.commands.hosting import Hosting
from winkeye.commands.options import DataOption, data_folder
from winkeye.rules.errors import WinkeyeError


def serve(
    camera: Annotated[
        list[str] | None,
        typer.Option(metavar="SOURCE", help="A camera's number, an RTSP or MJPEG address, or a video. One per table."),
    ] = None,
    tables: Annotated[int, typer.Option(min=0, max=MOST_TABLES, help="How many more tables, with no camera.")] = 0,
    lan: Annotated[bool, typer.Option("--lan", help="Open the server to the hall's network.")] = False,
    public_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The address for links and QR codes. Uploads then need the token.")
    ] = None,
    host: Annotated[str | None, typer.Option(help="The address to listen on.", show_default="127.0.0.1")] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    data: DataOption = None,
) -> None:
    """Run live tables, their pages and the HTTP API."""
    from winkeye.api.serving import network
    from winkeye.hall.desk.notes import LastSettings
    from winkeye.recorder.cameras.addresses import SourceKind, parse_source
    from winkeye.recorder.cameras.capture import probe

    sources = [parse_source(text) for text in camera or ()]
    if twice := [source for source in sources if sources.count(source) > 1 and source.kind is not SourceKind.FILE]:
        raise WinkeyeError("camera_in_use", f"{twice[0].label} is given twice. Give each table its own camera.")
    public_url = network.checked_public_url(public_url) if public_url else None
    host = host or (network.EVERY_ADDRESS[0] if lan else network.LOOPBACK)
    folder = data_folder(data)
    # The port and any videos are tried first, so that a failed start changes nothing. A camera may yet come on.
    with network.listen(host, port) as listener:
        for source in sources:
            if source.kind is SourceKind.FILE:
                probe(source)
        last = LastSettings.read(folder)
        last.port, last.lan, last.public_url = port or last.port, host in network.EVERY_ADDRESS, public_url
        Hosting(folder, host, listener, sources, tables, public_url).run(last)
