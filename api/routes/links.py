"""Each table's own link, for its players."""

import segno
from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field

from winkeye.api.access import SCORER_ONLY, set_pass
from winkeye.api.links import Grant, Role, grant_in
from winkeye.api.site import ThisSite
from winkeye.rules.errors import WinkeyeError

router = APIRouter(tags=["the scorer"])


class TableLink(BaseModel):
    table: int
    url: str
    key: str = Field(description="Serves as a bearer token.")
    qr: str = Field(description="The link's QR code, as a data: URL.")


@router.get("/api/links", dependencies=SCORER_ONLY)
def table_links(site: ThisSite, response: Response) -> list[TableLink]:
    """For each table, the link that can change its present game and nothing else."""
    response.headers["Cache-Control"] = "no-store"
    links = []
    for table in site.hall.tables:
        key = Grant(Role.PLAYERS, table).key(site.settings.token)
        url = f"{site.settings.nearest_url}/join?key={key}"
        code = segno.make_qr(url).svg_data_uri(light="white", omitsize=True)
        links.append(TableLink(table=table, url=url, key=key, qr=code))
    return links


@router.get("/join", include_in_schema=False)
async def join_table(request: Request, site: ThisSite, key: str = "") -> Response:
    if (grant := grant_in(key, site.settings.token)) is None:
        raise WinkeyeError("bad_link", "That table's link is an old one, or cut short. Ask the organiser for its code.")
    has_camera = site.hall.table(str(grant.table)).camera is not None
    response = RedirectResponse(f"/tables/{grant.table}{'' if has_camera else '/timer'}", 303)
    set_pass(request, response, grant.role.cookie, key)
    return response
