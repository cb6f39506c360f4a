"""Who the scorer is, and what a table's link may do."""

import hmac
from collections.abc import Awaitable, Callable
from typing import Annotated

from fastapi import Depends, Request, Response, Security, params
from fastapi.security import APIKeyCookie, HTTPAuthorizationCredentials, HTTPBearer

from winkeye.api.links import Grant, Role, grant_in
from winkeye.api.site import Settings, ThisSite
from winkeye.rules.errors import WinkeyeError

COOKIE = "winkeye_scorer"
COOKIES = (COOKIE, *(role.cookie for role in Role))
COOKIE_LASTS_S = 30 * 24 * 3600

_bearer, _cookie = HTTPBearer(auto_error=False), APIKeyCookie(name=COOKIE, auto_error=False)
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]


def is_token(given: str, settings: Settings) -> bool:
    return hmac.compare_digest(_pass_for(given), _pass_for(settings.token))


def give_cookie(request: Request, response: Response, settings: Settings) -> None:
    set_pass(request, response, COOKIE, _pass_for(settings.token))


def set_pass(request: Request, response: Response, name: str, value: str) -> None:
    secure = request.url.scheme == "https"
    response.set_cookie(name, value, COOKIE_LASTS_S, secure=secure, httponly=True, samesite="strict")


async def _refusal(
    request: Request,
    site: ThisSite,
    bearer: Bearer,
    cookie: Annotated[str | None, Depends(_cookie)],
) -> WinkeyeError | None:
    if bearer and is_token(bearer.credentials, site.settings):
        return None
    if not (cookie and hmac.compare_digest(cookie.encode(), _pass_for(site.settings.token).encode())):
        return WinkeyeError(
            "unauthorised",
            "Only the scorer may do that. Scan the scorer's code on the desk or open the scorer's link, "
            "or send its token as `Authorization: Bearer TOKEN`.",
        )
    if not _is_from_our_pages(request, site.settings):
        return WinkeyeError("other_site", "The scorer's cookie works only on winkeye's own pages. Use the token.")
    return None


Refusal = Annotated[WinkeyeError | None, Depends(_refusal)]
"""None for the scorer."""


async def _scorer(refusal: Refusal) -> None:
    if refusal:
        raise refusal


def guard(check: Callable[..., Awaitable[None]]) -> list[params.Depends]:
    """The role tells the description's readers that a token is needed here, where elsewhere it is only looked at."""
    return [Security(check, scopes=["scorer"])]


SCORER_ONLY = guard(_scorer)


async def _grants(request: Request, site: ThisSite, bearer: Bearer) -> set[Grant]:
    keys = [bearer.credentials] if bearer else []
    if _is_from_our_pages(request, site.settings):
        keys += [request.cookies.get(role.cookie, "") for role in Role]
    return {grant for key in keys if (grant := grant_in(key, site.settings.token))}


Grants = Annotated[set[Grant], Depends(_grants)]
"""What the asker's links allow."""


def scorer_or(role: Role) -> list[params.Depends]:
    """For a route under a table's address: the scorer, or a link with this role for that table."""

    async def check(request: Request, refusal: Refusal, grants: Grants) -> None:
        tables = [str(grant.table) for grant in grants if grant.role is role]
        if refusal and request.path_params["table"] not in tables:
            raise refusal

    return guard(check)


async def _scorer_or_players(request: Request, site: ThisSite, refusal: Refusal, grants: Grants) -> None:
    tables = [table for table in site.hall.tables.values() if Grant(Role.PLAYERS, table.number) in grants]
    if refusal and request.path_params["id"] not in [str(table.stored.id) for table in tables]:
        raise refusal


SCORER_OR_ITS_PLAYERS = guard(_scorer_or_players)
"""For a route under a game's address. A table's link serves only while that is the table's present game."""


def _pass_for(token: str) -> str:
    """The cookie's value. It doesn't give away the token, and suits a cookie whatever characters the token has."""
    return hmac.new(token.encode(errors="replace"), b"scorer", "sha256").hexdigest()


def _is_from_our_pages(request: Request, settings: Settings) -> bool:
    """SameSite lets through other ports and subdomains. Over plain HTTP, browsers send no Sec-Fetch-Site."""
    if fetched_from := request.headers.get("sec-fetch-site"):
        return fetched_from in ("same-origin", "none")
    page = request.headers.get("origin") or request.headers.get("referer")
    ours = (f"{request.scope['scheme']}://{request.headers.get('host')}/", f"{settings.url}/")
    return page is None or f"{page}/".startswith(ours)
