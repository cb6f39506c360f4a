"""Server-sent events. Each state is encoded once, and a viewer holds only its place in the last few."""

import asyncio
import json
from collections import deque
from collections.abc import AsyncIterator, Iterable

from sse_starlette import EventSourceResponse, ServerSentEvent

from winkeye.hall.tables.display import Snapshot
from winkeye.hall.tables.server_time import server_time_s

HEARTBEAT_S = 5.0
STALLED_AFTER_S = 30.0
STATES_KEPT = 16


class Channel:
    """The states of one table or of several. For use on the event loop only."""

    def __init__(self, snapshots: Iterable[Snapshot]) -> None:
        self._newest = {snapshot.table: _message(snapshot) for snapshot in snapshots}
        self._recent: deque[bytes] = deque(maxlen=STATES_KEPT)
        self._count = 0
        self._changed = asyncio.Event()
        self._sitting = 0

    def publish(self, snapshot: Snapshot) -> None:
        self._newest[snapshot.table] = message = _message(snapshot)
        self._recent.append(message)
        self._count += 1
        self._wake()

    def drop(self, table: int) -> None:
        """Ends every viewer's stream. They then ask afresh, and find that the table has gone."""
        self._newest.pop(table, None)
        self._sitting += 1
        self._wake()

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    async def messages(self) -> AsyncIterator[bytes]:
        """A viewer who has only just come, or has fallen far behind, is sent the present."""
        sent, sitting = -STATES_KEPT - 1, self._sitting
        while sitting == self._sitting:
            if sent == self._count:
                await self._changed.wait()
                continue
            behind, sent = self._count - sent, self._count
            for message in list(self._newest.values()) if behind > STATES_KEPT else list(self._recent)[-behind:]:
                yield message

    def response(self) -> EventSourceResponse:
        return EventSourceResponse(
            self.messages(), ping=HEARTBEAT_S, ping_message_factory=_heartbeat, send_timeout=STALLED_AFTER_S, sep="\n"
        )


def _message(snapshot: Snapshot) -> bytes:
    return b"data: " + snapshot.json + b"\n\n"


def _heartbeat() -> ServerSentEvent:
    """A named event, since scripts never see comments."""
    return ServerSentEvent(json.dumps({"server_time_s": round(server_time_s(), 3)}), event="heartbeat", sep="\n")
