"""`winkeye serve`."""

import io
from contextlib import closing
from typing import Annotated
from urllib.parse import quote

import typer

from winkeye.api.limits import MOST_TABLES
from winkeye.commands.options import DataOption, data_folder
from winkeye.console import out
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
    from winkeye.api.app import create_app
    from winkeye.api.serving import network, server
    from winkeye.api.serving.token import scorers_token
    from winkeye.api.site import Settings
    from winkeye.recorder.cameras.addresses import SourceKind, parse_source
    from winkeye.recorder.cameras.capture import probe
    from winkeye.recorder.tables.hall import Hall

    sources = [parse_source(text) for text in camera or ()]
    if twice := [source for source in sources if sources.count(source) > 1 and source.kind is not SourceKind.FILE]:
        raise WinkeyeError("camera_in_use", f"{twice[0].label} is given twice. Give each table its own camera.")
    public = [network.checked_public_url(public_url)] if public_url else []
    host = host or (network.EVERY_ADDRESS[0] if lan else "127.0.0.1")
    folder = data_folder(data)
    # The port and any videos are tried first, so that a failed start changes nothing. A camera may yet come on.
    with network.listen(host, port) as listener:
        for source in sources:
            if source.kind is SourceKind.FILE:
                probe(source)
        with closing(Hall(folder, sources, tables)) as hall:
            url, *others = public + network.urls(host, listener.getsockname()[1])
            settings = Settings(scorers_token(folder), url, bool(public), (host, listener.getsockname()[1]))
            is_open = host in network.EVERY_ADDRESS
            for_phones = is_open or lan or bool(public)
            _announce("Spectators", f"{url}/", for_phones)
            scorers_path = f"/scorer?token={quote(settings.token, safe='')}"
            _announce("Scorer", url + scorers_path, for_phones)
            if public:
                # Scoring must go on when the hall's internet doesn't.
                _announce("Scorer, with no internet", others[0] + scorers_path, is_open)
            if others:
                _say(f"Also at {', '.join(others)}")
            if is_open and not network.lan_addresses():
                _say("This computer is on no network, so phones can't reach it. Join one, then start winkeye again.")
            for notice in hall.notices():
                _say(notice)
            _say(f"Games are kept in {folder}. Ctrl-C stops the server.")
            server.run(create_app(hall, settings), listener)


def _announce(who: str, link: str, with_code: bool) -> None:
    import segno

    _say(f"{who}: {link}")
    if not with_code:
        return
    code = segno.make_qr(link)
    if out.encoding.startswith("utf"):
        # Half blocks make a code small enough for a terminal. They are its light parts, even on a white background.
        code.terminal(blocks := io.StringIO(), border=2, compact=True)
        out.print(blocks.getvalue(), style="bright_white on black", end="", soft_wrap=True)
    else:
        code.terminal(border=2)


def _say(line: str) -> None:
    out.print(line, soft_wrap=True)
