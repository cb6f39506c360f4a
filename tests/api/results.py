"""A game's result, as each part of the server gives it."""

import csv
import io
from fractions import Fraction

from winkeye.rules.words.notation import parse_points


def agreed_result(client, game_id, table=1):
    """Its text or None, once every view is seen to agree. The game must be the only one of its match."""
    history = client.get(f"/api/games/{game_id}/history").json()
    summary, state = history["game"], client.get(f"/api/tables/{table}").json()
    match, result = {"match": summary["match"]}, summary["result"]
    standings = client.get("/api/standings", params=match).json()
    rows = list(csv.DictReader(io.StringIO(client.get("/api/results.csv", params=match).content.decode("utf-8-sig"))))
    shown = [*history["steps"][-1:], *[state] * (state["game_id"] == game_id)]
    for view in (*shown, *client.get("/api/games", params=match).json()["games"]):
        assert view["result"] == result
        assert not summary["over"] or view["provisional"] == summary["provisional"]
    for view in shown if summary["over"] else ():
        assert (view["score"] or {}).get("text") == (result or {}).get("text")
    points = [Fraction(result["blue_red"])] if result else []
    assert [parse_points(row["blue_red"]) for row in rows] == points
    blue = summary["players"]["blue"]
    assert [Fraction(row["points"]) for row in standings["standings"] if row["player"] == blue] == points
    assert standings["provisional_games"] == sum(row["provisional"] == "yes" for row in rows) == summary["provisional"]
    return result and result["text"]


def code(reply):
    return reply.json()["error"]["code"]
