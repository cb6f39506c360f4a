"""How a route answers a reader from what is stored."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request, Response

from winkeye.api.access import Refusal
from winkeye.api.replies import GAMES_LANE, LISTS_LANE, Prepared, sent
from winkeye.api.site import Site, ThisSite
from winkeye.hall.storage.log import RESULTS
from winkeye.hall.storage.workbook import MEDIA_TYPE


@dataclass(frozen=True)
class Asker:
    request: Request
    site: Site
    is_scorer: bool

    async def reply(
        self, subject: int | str, work: Callable[[], Prepared], *options: Hashable, lane: str = LISTS_LANE
    ) -> Response:
        """`work` depends only on the route, its `options` and a `subject` of `Log.changes`.

        Work that replays games goes in their lane, so that the lists don't wait for it.
        """
        key = self.request.scope["route"].name, subject, options
        queue = None if self.is_scorer else GAMES_LANE if isinstance(subject, int) else lane
        changes = self.site.hall.log.changes[subject]
        return sent(self.request, await self.site.replies.prepared(key, changes, work, queue))

    async def sheet(self, name: str, work: Callable[[], bytes], *options: Hashable) -> Response:
        """A CSV file or a workbook of results, to be saved under this name."""
        media_type = "text/csv" if name.endswith(".csv") else MEDIA_TYPE
        response = await self.reply(RESULTS, lambda: Prepared.of(work(), media_type), *options)
        response.headers["Content-Disposition"] = f'attachment; filename="winkeye-{name}"'
        return response


async def _asker(request: Request, site: ThisSite, refusal: Refusal) -> Asker:
    return Asker(request, site, refusal is None)


ThisAsker = Annotated[Asker, Depends(_asker)]
