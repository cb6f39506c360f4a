"""Opening a hall and serving it, which `desk`, `serve` and `demo` all do."""

import io
import socket
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from winkeye.console import out

if TYPE_CHECKING:
    from winkeye.api.desk.reach import Reach
    from winkeye.hall.desk.notes import LastSettings
    from winkeye.recorder.cameras.addresses import Source

VIDEO = Path(__file__).parent.parent / "demo.mp4"


@dataclass(frozen=True)
class Hosting:
    folder: Path
    host: str
    listener: socket.socket
    cameras: Sequence["Source"] = ()
    plain_tables: int = 0
    public_url: str | None = None

    def run(self, last: "LastSettings | None" = None, when_ready: Callable[[str], None] | None = None) -> None:
        """With settings to keep, the server has a desk. `when_ready` is given its address, in place of the links."""
        from winkeye.api.app import create_app
        from winkeye.api.desk.reach import Reach
        from winkeye.api.desk.reception import Reception
        from winkeye.api.serving.server import Server, run
        from winkeye.api.serving.token import scorers_token
        from winkeye.api.site import Settings
        from winkeye.hall.desk.notes import Running
        from winkeye.hall.tables.hall import Hall

        with closing(Hall(self.folder, self.cameras, self.plain_tables)) as hall, Running.lock(self.folder):
            reach = Reach(
                self.host, self.listener.getsockname()[1], self.public_url, last.hall_address if last else None
            )
            settings = Settings(
                scorers_token(self.folder),
                reach.url,
                bool(self.public_url),
                (reach.host, reach.port),
                is_demo=last is None,
            )
            reception = Reception(reach, last, VIDEO, create_app) if last else None
            server = Server(create_app(hall, settings, reception))
            if reception:
                reception.server = server
                Running(url=reach.own_url).save(self.folder)
            if when_ready:
                when_ready(reach.own_url)
            else:
                _give_links(reach, settings.token)
            for notice in hall.notices():
                say(notice)
            say(f"Games are kept in {self.folder}. Ctrl-C stops the server.")
            run(server, self.listener)


def _give_links(reach: "Reach", token: str) -> None:
    from winkeye.api.serving.token import scorers_path

    for_phones = reach.is_open or bool(reach.public_url)
    _announce("Spectators", f"{reach.url}/", for_phones)
    _announce("Scorer", reach.url + scorers_path(token), for_phones)
    if reach.public_url:
        # Scoring must go on when the hall's internet doesn't.
        _announce("Scorer, with no internet", reach.hall_urls[0] + scorers_path(token), reach.is_open)
    if others := [url for url in reach.hall_urls if url != reach.url]:
        say(f"Also at {', '.join(others)}")
    if reach.is_open and not reach.addresses:
        say("This computer is on no network, so phones can't reach it. Join one, and take the new codes from the desk.")


def _announce(who: str, link: str, with_code: bool) -> None:
    import segno

    say(f"{who}: {link}")
    if not with_code:
        return
    code = segno.make_qr(link)
    if out.encoding.startswith("utf"):
        # Half blocks make a code small enough for a terminal. They are its light parts, even on a white background.
        code.terminal(blocks := io.StringIO(), border=2, compact=True)
        out.print(blocks.getvalue(), style="bright_white on black", end="", soft_wrap=True)
    else:
        code.terminal(border=2)


def say(line: str) -> None:
    out.print(line, soft_wrap=True)
