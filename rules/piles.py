"""The groups of winks that squops join."""

from winkeye.rules.position import Position

# Too far to take part in play round the pile that it left.
BOONDOCK_MM = 250.0


def piles(position: Position) -> list[set[str]]:
    """Each pile's ids, largest first."""
    found: list[set[str]] = []
    for squop in position.squops:
        pair = {squop.over, squop.under}
        found = [*(pile for pile in found if not pile & pair), pair.union(*(pile for pile in found if pile & pair))]
    return sorted(found, key=len, reverse=True)


def levels(position: Position) -> dict[str, int]:
    """Each wink's height, from 0 on the felt. A cycle of squops is cut where it is first met."""
    found: dict[str, int] = {}

    def level(wink_id: str) -> int:
        if wink_id not in found:
            found[wink_id] = -1
            found[wink_id] = 1 + max(map(level, position.follow_through(wink_id)), default=-1)
        return found[wink_id]

    return {wink.id: level(wink.id) for wink in position.winks}
