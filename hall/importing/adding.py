"""Adding an arrival to the hall's games, so that it counts once."""

import json
from dataclasses import asdict, replace

from winkeye.hall.importing.arrival import Arrival
from winkeye.hall.importing.twins import Likeness, Twin, has_same_heading, twin_of
from winkeye.hall.storage.games import Summary
from winkeye.hall.tables.hall import IMPORTED, Hall
from winkeye.rules.match import player_key


def add_game(hall: Hall, arrival: Arrival) -> tuple[int, list[str]]:
    """Its id, and what to tell the scorer. A new game isn't replayed until somebody opens it."""
    if twin_of(hall.database, arrival) is None:
        with hall.log.transaction():
            summary = _added(hall, arrival)
        notes: list[str] = []
    else:
        # Nobody may change the twin while it is being judged.
        with hall.imports_table().held():
            twin = twin_of(hall.database, arrival)
            if twin and (refusal := _why_it_stays(hall, twin, arrival)):
                return twin.summary.id, [refusal]
            with hall.log.transaction():
                summary, notes = _in_place_of(hall, twin.summary, arrival) if twin else (_added(hall, arrival), [])
    for event, picture in arrival.pictures.items():
        area = json.dumps(asdict(picture.area))
        hall.database.run("INSERT OR IGNORE INTO pictures VALUES (?, ?, ?, ?)", summary.id, event, area, picture.jpeg)
    with hall.log.transaction():
        hall.log.changing(summary.id)
    return summary.id, notes + _why_it_may_not_count(hall, summary)


def _why_it_stays(hall: Hall, twin: Twin, arrival: Arrival) -> str | None:
    is_renamed = not has_same_heading(twin.summary, arrival.summary)
    if twin.likeness is Likeness.SAME and not is_renamed and not _brings_notes(hall, twin, arrival):
        return f"That is game {twin.summary.id}, so it wasn't added again."
    is_newer = twin.likeness is Likeness.LONGER or (arrival.uid is not None and twin.likeness is not Likeness.SHORTER)
    would_change_a_fixture = is_renamed and hall.tournaments.fixture_of(twin.summary.id) is not None
    if is_newer and twin.is_as_imported and not would_change_a_fixture:
        return None
    return f"That is game {twin.summary.id}, which differs here and was kept. To use this copy, void that one first."


def _brings_notes(hall: Hall, twin: Twin, arrival: Arrival) -> bool:
    arriving = json.loads(arrival.heading).get("notes", [])
    query = "SELECT heading FROM headings WHERE game = ? ORDER BY id DESC LIMIT 1"
    headings = hall.database.read(query, twin.summary.id) if arriving else []
    return any(note not in json.loads(heading).get("notes", []) for (heading,) in headings for note in arriving)


def _in_place_of(hall: Hall, old: Summary, arrival: Arrival) -> tuple[Summary, list[str]]:
    """Events are only ever added, so a copy that doesn't begin with the old one's becomes a new game."""
    run = hall.database.run
    events = [text for (text,) in run("SELECT event FROM events WHERE game = ? ORDER BY number", old.id)]
    if events == arrival.events[: len(events)]:
        summary = _saved(hall, arrival, old.id, old.created, len(events))
        return summary, [f"That is game {old.id}, which has been brought up to date."]
    [(heading,)] = run("SELECT heading FROM headings WHERE game = ? ORDER BY id DESC LIMIT 1", old.id)
    run("INSERT INTO headings VALUES (NULL, ?, ?)", old.id, json.dumps(json.loads(heading) | {"void": True}))
    hall.log.put_summary(replace(old, revision=old.revision + 1, void=True, result=None, provisional=False))
    summary = _added(hall, arrival)
    return summary, [f"Game {summary.id} takes the place of its earlier copy, game {old.id}, which is now void."]


def _added(hall: Hall, arrival: Arrival) -> Summary:
    return _saved(hall, arrival, *hall.log.add_game(IMPORTED, arrival.uid), 0)


def _saved(hall: Hall, arrival: Arrival, game_id: int, created: str, events_had: int) -> Summary:
    database = hall.database
    database.run("INSERT INTO headings VALUES (NULL, ?, ?)", game_id, arrival.heading)
    rows = ((game_id, *each) for each in enumerate(arrival.events[events_had:], events_had))
    database.run_for_each("INSERT INTO events VALUES (?, ?, ?)", rows)
    [(headings,)] = database.run("SELECT count(*) FROM headings WHERE game = ?", game_id)
    revision = len(arrival.events) + headings - 1
    database.run("UPDATE identities SET imported_revision = ? WHERE game = ?", revision, game_id)
    summary = replace(arrival.summary, id=game_id, table=IMPORTED, created=created, revision=revision)
    hall.log.put_summary(summary)
    return summary


def _why_it_may_not_count(hall: Hall, game: Summary) -> list[str]:
    notes = []
    if game.void:
        notes.append(f"Game {game.id} is void, so it doesn't count.")
    elif not game.result:
        notes.append(f"Game {game.id} has no result yet. It will count once you give one on its page.")
    elif not game.for_standings:
        notes.append(f"Game {game.id} will count once you give both sides' names on its page.")
    elif game.provisional:
        notes.append(f"Game {game.id}'s result is provisional. Check it on its page.")
    if game.match and not game.void and hall.tournaments.fixture_of(game.id) is None:
        names = [progress.tournament.name for progress in hall.tournaments.all()]
        notes += [
            f"Game {game.id} doesn't count in the tournament {name} yet. "
            "On the tournament's page, choose it as its fixture's game."
            for name in names
            if player_key(name) == player_key(game.match)
        ]
    return notes
