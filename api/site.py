"""What the routes share."""

import asyncio
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Path, Request

from winkeye.api import limits
from winkeye.api.limits import Seats
from winkeye.api.replies import Replies
from winkeye.api.streams import Channel
from winkeye.hall.tables.display import Snapshot
from winkeye.hall.tables.hall import Hall
from winkeye.hall.tables.organiser import Organiser
from winkeye.hall.tables.table import Table
from winkeye.recorder.workers import Workers


@dataclass(frozen=True)
class Settings:
    token: str = field(repr=False)
    url: str
    """Where spectators reach the server, with no slash at the end."""
    uploads_need_token: bool = False
    listening: tuple[str, int] | None = None
    """The host and port that the server is bound to."""
    hall_url: str | None = None
    """Where phones in the hall reach it, if they may."""
    is_demo: bool = False
    desk_port: int | None = None
    """Of the desk that is playing this demo."""

    @property
    def nearest_url(self) -> str:
        """Scores and frames stay in the hall if they can, even when spectators come by the internet."""
        return self.hall_url or self.url


class PhotoQueue(Seats):
    def __init__(self, workers: Workers) -> None:
        super().__init__(limits.MOST_UPLOADS, "Too many photos are being read. Send yours again in a few seconds.")
        self.workers, self.turns = workers, asyncio.Semaphore(workers.size)


class Site:
    """Made on the event loop, to which it passes the tables' changes. The desk may replace its `settings`."""

    def __init__(self, hall: Hall, settings: Settings) -> None:
        self.hall, self.settings = hall, settings
        self.organiser = Organiser(hall)
        self.viewers = Seats(limits.MOST_VIEWERS, "Too many people are watching. Fetch the table's state instead.")
        self.spectators_uploads, self.scorers_uploads = PhotoQueue(hall.photo_workers), PhotoQueue(hall.scorers_workers)
        self.replies = Replies()
        self.position_turns = asyncio.Semaphore(1)
        loop = asyncio.get_running_loop()
        hall.on_change = lambda snapshot: loop.call_soon_threadsafe(self._publish, snapshot)
        self.channels = {number: Channel([table.snapshot]) for number, table in hall.tables.items()}
        self.every_table = Channel(table.snapshot for table in hall.tables.values())

    @property
    def listening(self) -> tuple[str, int] | None:
        return self.settings.listening

    def end_streams(self, table: int) -> None:
        for channel in (self.channels[table], self.every_table):
            channel.drop(table)

    def close(self) -> None:
        self.replies.close()
        self.hall.close()

    def _publish(self, snapshot: Snapshot) -> None:
        if snapshot.table not in self.channels:
            self.channels[snapshot.table] = Channel([snapshot])
        self.channels[snapshot.table].publish(snapshot)
        self.every_table.publish(snapshot)


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


ThisSite = Annotated[Site, Depends(_site)]


async def _table(site: ThisSite, table: Annotated[str, Path(examples=["1"])]) -> Table:
    return site.hall.table(table)


ThisTable = Annotated[Table, Depends(_table)]
