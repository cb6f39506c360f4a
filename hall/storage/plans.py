"""A tournament's facts as the text that is stored."""

from dataclasses import dataclass, replace
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from winkeye.rules.tournaments.tournament import Tournament


@dataclass(frozen=True)
class _Plan:
    version: Literal[2]
    tournament: Tournament


_PRESENT, _VERSION_1 = TypeAdapter(_Plan), TypeAdapter(Tournament)


def plan_text(tournament: Tournament) -> str:
    return _PRESENT.dump_json(_Plan(2, tournament), exclude_defaults=True).decode()


def read_plan(text: str) -> Tournament | None:
    """None if it is damaged."""
    try:
        if text.startswith('{"version"'):
            return _PRESENT.validate_json(text).tournament
        return _from_version_1(_VERSION_1.validate_json(text))
    except ValidationError:
        return None


def _from_version_1(tournament: Tournament) -> Tournament:
    """It had a withdrawal's forfeits among the organiser's, with their points. They keep those points."""
    gone = {name for entrant in tournament.withdrawn for name in entrant}
    return tournament.with_fixtures(
        replace(each, forfeit=replace(each.forfeit, until_return=True))
        if each.forfeit and gone.issuperset(each.team(each.forfeit.side))
        else each
        for each in tournament.fixtures
    )
