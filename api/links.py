"""Links that allow one kind of thing at one table. They are signed with the token, so a new token cancels them all."""

import hmac
import re
from dataclasses import dataclass
from enum import StrEnum


class Role(StrEnum):
    """What a link allows. A route takes a role's links by depending on `access.scorer_or(role)`."""

    PLAYERS = "players"

    @property
    def cookie(self) -> str:
        """One for each role, so a phone that goes on to another table gives up the last."""
        return f"winkeye_{self}"


@dataclass(frozen=True)
class Grant:
    role: Role
    table: int

    def key(self, token: str) -> str:
        claim = f"{self.role}-{self.table}"
        return f"{claim}-{hmac.new(token.encode(errors='replace'), claim.encode(), 'sha256').hexdigest()[:24]}"


def grant_in(key: str, token: str) -> Grant | None:
    if not (parts := re.fullmatch(rf"({'|'.join(Role)})-([0-9]{{1,4}})-[0-9a-f]+", key)):
        return None
    grant = Grant(Role(parts[1]), int(parts[2]))
    return grant if hmac.compare_digest(key, grant.key(token)) else None
