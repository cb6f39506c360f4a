"""Tournaments and their fixtures. Each change replies with the whole tournament."""

import re
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Response

from winkeye.api import tournament_requests as asks
from winkeye.api.access import SCORER_ONLY
from winkeye.api.bodies import JsonBody, validated
from winkeye.api.description import NOT_MODIFIED, gives, takes
from winkeye.api.intents import JsonWriteIntent
from winkeye.api.replies import Prepared
from winkeye.api.routes.results import games_of
from winkeye.api.routes.stored_replies import ThisAsker
from winkeye.api.site import Site, ThisSite
from winkeye.hall.storage.export import draw_csv, standings_csv
from winkeye.hall.storage.log import RESULTS
from winkeye.hall.storage.workbook import MEDIA_TYPE
from winkeye.hall.tables.fixture_results import give_game, give_result
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.entry_list import lay_out, read_entry_list
from winkeye.rules.formats.entry_list_json import ColumnJson, EntryListJson, columns_to_json, entry_list_to_json
from winkeye.rules.formats.event_json import event_from_json
from winkeye.rules.formats.tournament_json import (
    TournamentHeadingJson,
    TournamentJson,
    tournament_heading_to_json,
    tournament_to_json,
)
from winkeye.rules.tournaments import changes
from winkeye.rules.tournaments.tournament import Team, Tournament, drawn
from winkeye.rules.words.notation import parse_points

router = APIRouter(prefix="/api", tags=["tournaments"])


async def _id(text: Annotated[str, Path(alias="id", examples=["1"])]) -> int:
    if not re.fullmatch("[0-9]{1,18}", text):
        raise WinkeyeError("not_found", "There is no such tournament or fixture. /api/tournaments lists them.")
    return int(text)


Id = Annotated[int, Depends(_id)]


@router.get("/tournaments", response_model=list[TournamentHeadingJson], responses=NOT_MODIFIED)
async def tournaments(site: ThisSite, asker: ThisAsker) -> Response:
    """Every tournament, newest first."""
    everything = site.hall.tournaments.all
    return await asker.reply(RESULTS, lambda: Prepared.of_json(list(map(tournament_heading_to_json, everything()))))


@router.get("/tournaments/{id}", response_model=TournamentJson, responses=NOT_MODIFIED)
async def tournament(site: ThisSite, asker: ThisAsker, number: Id) -> Response:
    """A tournament's fixtures, standings and winner."""
    one = site.hall.tournaments.one
    return await asker.reply(RESULTS, lambda: Prepared.of_json(tournament_to_json(one(number))), number)


@router.get("/tournaments/{id}/standings.csv", response_class=Response, responses=gives("text/csv") | NOT_MODIFIED)
async def standings_sheet(site: ThisSite, asker: ThisAsker, number: Id) -> Response:
    """The standings and the cross-table."""
    return await asker.sheet(
        f"standings-{number}.csv", lambda: standings_csv(site.hall.tournaments.one(number)), number
    )


@router.get("/tournaments/{id}/draw.csv", response_class=Response, responses=gives("text/csv") | NOT_MODIFIED)
async def draw_sheet(site: ThisSite, asker: ThisAsker, number: Id) -> Response:
    """The fixtures, with their scores so far."""
    return await asker.sheet(f"draw-{number}.csv", lambda: draw_csv(site.hall.tournaments.one(number)), number)


@router.get("/tournaments/{id}/results.xlsx", response_class=Response, responses=gives(MEDIA_TYPE) | NOT_MODIFIED)
async def workbook(site: ThisSite, asker: ThisAsker, number: Id) -> Response:
    """The standings, the cross-table, the draw and the games, as a workbook."""
    one = site.hall.tournaments.one
    return await asker.sheet(
        f"results-{number}.xlsx", lambda: games_of(site, one(number).tournament.name).workbook(), number
    )


@router.post("/entrants", openapi_extra=takes(asks.PastedEntrants), dependencies=SCORER_ONLY)
def read_entrants(site: ThisSite, body: JsonBody) -> EntryListJson:
    """What is understood of a pasted entry list. Nothing is stored."""
    asked = validated(asks.PastedEntrants, body)
    mean = site.hall.tournaments.one(asked.tournament).tournament.mean_rating if asked.tournament else None
    return entry_list_to_json(read_entry_list(asked.text, asked.columns, asked.lines, mean), asked.format)


@router.post("/entrants/columns", openapi_extra=takes(asks.PastedList), dependencies=SCORER_ONLY)
def read_columns(body: JsonBody) -> list[ColumnJson]:
    """A pasted entry list's columns, and what each is taken to hold."""
    asked = validated(asks.PastedList, body)
    return columns_to_json(lay_out(asked.text, asked.lines))


@router.post("/tournaments", openapi_extra=takes(asks.NewTournament), dependencies=SCORER_ONLY)
def create_tournament(site: ThisSite, intent: JsonWriteIntent, body: JsonBody) -> TournamentJson:
    """Make a tournament and its draw."""
    asked = validated(asks.NewTournament, body)
    made = replace(_drawn(site, asked, asked.entrants), mean_rating=asked.mean_rating)
    return tournament_to_json(site.organiser.create(made, asked.handicaps, intent))


@router.post("/tournaments/{id}/stages", openapi_extra=takes(asks.NextStage), dependencies=SCORER_ONLY)
def create_next_stage(site: ThisSite, number: Id, intent: JsonWriteIntent, body: JsonBody) -> TournamentJson:
    """Make another tournament from this one's leaders, with their handicaps."""
    asked, progress = validated(asks.NextStage, body), site.hall.tournaments.one(number)
    entrants, carried = changes.next_stage(progress, asked.top, asked.keep_games)
    stage = replace(
        _drawn(site, asked, entrants), carried=carried, previous=number, mean_rating=progress.tournament.mean_rating
    )
    handicaps = site.hall.log.handicaps(progress.tournament.name)
    return tournament_to_json(site.organiser.create(stage, handicaps, intent, asked.again))


@router.patch("/tournaments/{id}", openapi_extra=takes(asks.Closing), dependencies=SCORER_ONLY)
def close_tournament(site: ThisSite, number: Id, intent: JsonWriteIntent, body: JsonBody) -> TournamentJson:
    """Close a tournament that won't be finished, or open it again."""
    closed = validated(asks.Closing, body).closed
    return tournament_to_json(site.organiser.change(number, lambda now: replace(now.tournament, closed=closed), intent))


@router.post("/tournaments/{id}/entrants", openapi_extra=takes(asks.LateEntry), dependencies=SCORER_ONLY)
def enter_late(site: ThisSite, number: Id, intent: JsonWriteIntent, body: JsonBody) -> TournamentJson:
    """Add an entrant, or bring back one who withdrew."""
    asked = validated(asks.LateEntry, body)
    after = site.organiser.change(
        number, lambda now: changes.entering_late(now, asked.players), intent, asked.handicaps
    )
    return tournament_to_json(after)


@router.post("/tournaments/{id}/withdrawals", openapi_extra=takes(asks.Withdrawal), dependencies=SCORER_ONLY)
def withdraw(site: ThisSite, number: Id, intent: JsonWriteIntent, body: JsonBody) -> TournamentJson:
    """Take an entrant out of the games to come."""
    asked = validated(asks.Withdrawal, body)
    after = site.organiser.change(number, lambda now: changes.withdrawing(now, asked.player, asked.strike), intent)
    return tournament_to_json(after)


@router.patch("/fixtures/{id}", openapi_extra=takes(asks.FixtureMove), dependencies=SCORER_ONLY)
def move_fixture(site: ThisSite, number: Id, intent: JsonWriteIntent, body: JsonBody) -> TournamentJson:
    """Move a fixture to another table or round."""
    asked, owner = validated(asks.FixtureMove, body), _owner(site, number)
    table = site.hall.table(str(asked.table)).number if asked.table else None
    after = site.organiser.change(owner, lambda now: changes.moved(now, number, asked.round, table), intent)
    return tournament_to_json(after)


@router.put("/fixtures/{id}/forfeit", openapi_extra=takes(asks.GivenForfeit), dependencies=SCORER_ONLY)
def forfeit_fixture(site: ThisSite, number: Id, intent: JsonWriteIntent, body: JsonBody) -> TournamentJson:
    """Record a forfeit, or take one back."""
    asked, owner = validated(asks.GivenForfeit, body), _owner(site, number)
    points = None if asked.points is None else parse_points(str(asked.points))
    if points is None and asked.points is not None:
        raise WinkeyeError("bad_tournament", f"“{asked.points}” isn't a number of points. Give one such as 4 or 4.5.")
    after = site.organiser.change(owner, lambda now: changes.forfeited(now, number, asked.side, points), intent)
    return tournament_to_json(after)


@router.post("/fixtures/{id}/result", openapi_extra=takes(asks.GivenResult), dependencies=SCORER_ONLY)
def type_result(site: ThisSite, number: Id, intent: JsonWriteIntent, body: JsonBody) -> TournamentJson:
    """Give a fixture its result. It takes no table, and a game that has begun for the fixture gets the result."""
    asked, owner = validated(asks.GivenResult, body), _owner(site, number)
    result = event_from_json(
        {"type": "result", **asked.model_dump(include={"score", "tiddlies"}, exclude_none=True)}, 0
    )
    give_result(site.hall, number, result, asked.blue_red, asked.as_drawn, intent)
    return tournament_to_json(site.hall.tournaments.one(owner))


@router.post("/fixtures/{id}/game", openapi_extra=takes(asks.GivenGame), dependencies=SCORER_ONLY)
def use_game(site: ThisSite, number: Id, intent: JsonWriteIntent, body: JsonBody) -> TournamentJson:
    """Settle a fixture with a stored game, such as an imported record or video. The game takes the fixture's names."""
    asked, owner = validated(asks.GivenGame, body), _owner(site, number)
    give_game(site.hall, number, asked.game, asked.swapped, intent)
    return tournament_to_json(site.hall.tournaments.one(owner))


def _owner(site: Site, fixture_id: int) -> int:
    return site.hall.tournaments.fixture(fixture_id)[0].tournament.id


def _drawn(site: Site, asked: asks.Competition, entrants: tuple[Team, ...]) -> Tournament:
    tables = asked.tables or list(site.hall.tables)
    # Tables are never removed, so a slip in one's number mustn't add all those before it.
    numbers = range(1, tables + 1) if isinstance(tables, int) else {site.hall.table(str(n)).number for n in tables}
    return drawn(
        Tournament(0, asked.name, asked.format, entrants, tuple(sorted(numbers)), limit_s=asked.limit_s), asked.games
    )
