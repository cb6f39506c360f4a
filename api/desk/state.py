"""What the desk's page shows."""

from datetime import datetime
from itertools import count
from typing import Literal

import segno
from platformdirs import user_documents_path
from pydantic import BaseModel, Field

from winkeye.api.desk.reception import Reception
from winkeye.api.links import Grant, Role
from winkeye.api.serving.network import Network
from winkeye.api.serving.token import scorers_path
from winkeye.hall.desk.awake import Wakefulness
from winkeye.hall.desk.notes import Publishing
from winkeye.hall.desk.publishing import PublishingStage
from winkeye.hall.importing.importer import Import
from winkeye.hall.storage.backups import kept_backups
from winkeye.hall.storage.games import SummaryJson, summary_to_json
from winkeye.hall.storage.restoring import Comparison
from winkeye.hall.tables.actions import is_paused_by_restart
from winkeye.hall.tables.table import Table
from winkeye.hall.tables.table_json import CameraJson, camera_to_json
from winkeye.hall.tournaments.programme import has_begun
from winkeye.rules.equipment import Colour

GAMES_NAMED = 3


class DeskTable(BaseModel):
    table: int
    players: dict[Colour, str]
    in_play: bool
    camera: CameraJson | None
    trouble: str | None
    paused_by_restart: bool


class DeskBackup(BaseModel):
    name: str
    saved: datetime
    games: int | None = Field(description="Null if it can't be read.")


class SomeGames(BaseModel):
    count: int
    newest: list[SummaryJson]


class RestorePreview(BaseModel):
    held: SomeGames = Field(description="The backup's games.")
    tournaments: int
    lost: SomeGames = Field(description="Games that are here, and not in the backup.")
    changed: SomeGames = Field(description="Games that the backup has as they were at another time.")
    tournaments_lost: int = Field(description="Those that the backup lacks, or has with another draw.")


class PublishingState(Publishing):
    stage: PublishingStage
    news: str


class DeskState(BaseModel):
    tables: list[DeskTable]
    next_table: int = Field(description="The lowest number that isn't in use.")
    games: int
    lan: bool = Field(description="Whether phones may join.")
    on_network: bool
    hall_urls: list[str] = Field(description="The server's addresses in the hall, best first.")
    networks: list[Network]
    hall_address: str | None = Field(description="The one of `networks` that was chosen for phones.")
    public_url: str | None
    phones: int = Field(description="How many other devices have got through, since the address last changed.")
    moved_at: str | None = Field(description="The time at which the address changed, if it has.")
    awake: Wakefulness
    folder: str
    backups: list[DeskBackup]
    restored: str | None
    imports: list[Import]
    publishing: PublishingState
    demo_port: int | None
    notices: list[str]


class Code(BaseModel):
    kind: Literal["spectators", "public", "scorer", "table"]
    table: int | None = None
    url: str
    qr: str = Field(description="The link's QR code, as a data: URL.")


def state_of(reception: Reception) -> DeskState:
    desk, reach = reception.desk, reception.reach
    hall, (stage, news) = desk.hall, desk.publisher.news
    publishing = desk.last.publishing or Publishing(folder=str(user_documents_path() / "winkeye-site"))
    backups = kept_backups(desk.folder)
    return DeskState(
        tables=[_table(table) for table in hall.tables.values()],
        next_table=next(number for number in count(1) if number not in hall.tables),
        games=hall.log.count(),
        lan=reach.is_open,
        on_network=bool(reach.addresses),
        hall_urls=reach.hall_urls,
        networks=reach.networks,
        hall_address=reach.chosen,
        public_url=reach.public_url,
        phones=len(reach.phones),
        moved_at=reach.moved_at,
        awake=desk.vigil.state,
        folder=str(desk.folder.absolute()),
        backups=[
            DeskBackup(name=each.name, saved=datetime.fromtimestamp(each.saved_s).astimezone(), games=each.games)
            for each in backups
        ],
        restored=desk.restored,
        imports=list(desk.importer.imports.values()),
        publishing=PublishingState(**publishing.model_dump(), stage=stage, news=news),
        demo_port=reception.demo.port,
        notices=desk.notices(),
    )


def preview_of(found: Comparison) -> RestorePreview:
    held, lost, changed = (
        SomeGames(count=len(games), newest=list(map(summary_to_json, games[:GAMES_NAMED])))
        for games in (found.held, found.lost, found.changed)
    )
    return RestorePreview(
        held=held, tournaments=found.tournaments, lost=lost, changed=changed, tournaments_lost=found.tournaments_lost
    )


def codes_of(reception: Reception) -> list[Code]:
    """Scoring must go on when the internet doesn't, so these are on the hall's own address if phones may use that."""
    reach, token = reception.reach, reception.site.settings.token
    url = reach.hall_urls[0] if reach.is_open else reach.url
    return [
        _code("spectators", f"{url}/"),
        *([_code("public", f"{reach.url}/")] if reach.url != url else []),
        _code("scorer", url + scorers_path(token)),
        *(_code("table", f"{url}/join?key={Grant(Role.PLAYERS, n).key(token)}", n) for n in reception.site.hall.tables),
    ]


def _code(kind: Literal["spectators", "public", "scorer", "table"], url: str, table: int | None = None) -> Code:
    return Code(kind=kind, table=table, url=url, qr=segno.make_qr(url).svg_data_uri(light="white", omitsize=True))


def _table(table: Table) -> DeskTable:
    game = table.stored.game
    return DeskTable(
        table=table.number,
        players=dict(game.heading.players),
        in_play=has_begun(game) and not (game.state.is_over or game.heading.void),
        camera=camera_to_json(table.camera),
        trouble=table.display.trouble,
        paused_by_restart=is_paused_by_restart(game),
    )
