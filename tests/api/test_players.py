from tests.recorder.stand_ins import position, shot


def play(scorer, score, *events, **players):
    scorer.post("/api/tables/1/games", json={"first": "blue", "players": players})
    for event in (*events, {"type": "result", "score": score}):
        state = scorer.post("/api/tables/1/events", json=event).json()
    return f"/api/games/{state['game_id']}"


def test_head_to_head_follows_an_opponent_across_colours_and_spellings(scorer, spectator):
    play(scorer, "6-1", blue="Ann", red="Ann", green="Bo", yellow="Cy")
    play(scorer, "3.5-3.5", blue="BO", red="BO", green="ann", yellow="Cy")
    rows = spectator.get("/api/players/Ann").json()["head_to_head"]
    assert [[row[key] for key in ("name", "won", "tied", "lost", "text", "against")] for row in rows] == [
        ["BO", 1, 1, 0, "9½", "4½"],
        ["Cy", 1, 0, 0, "6", "1"],
    ]


def test_figures_follow_a_correction_and_a_voiding(scorer, spectator):
    def figures():
        found = spectator.get("/api/players/Ann").json()["figures"]
        return found["shots"], sum(each["count"] for each in found["pots"])

    pot = {"type": "shot", "colour": "blue", "position": position(potted=["blue-1"])}
    game = play(scorer, "6-1", shot("blue-1"), pot, blue="Ann", red="Di", green="Bo", yellow="Cy")
    assert figures() == (2, 1)
    scorer.post(f"{game}/events", json={"type": "amend", "event": 1, "position": position("blue-1")})
    assert figures() == (2, 0)
    scorer.patch(game, json={"void": True})
    assert figures() == (0, 0)
