"""Readers cost the server little, and never stand in the scorer's way."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from tests.recorder.stand_ins import eventually, jpeg_of, shot
from winkeye.api import replies
from winkeye.hall.storage.log import Log

EVENTS = "/api/tables/1/events"


@pytest.mark.parametrize("path", ["{}", "{}/history", "/api/games", "/api/standings", "/api/names", "/api/results.csv"])
def test_a_reply_is_worked_out_once_tagged_and_compressed(scorer, spectator, hall, game, monkeypatch, path):
    scorer.post(EVENTS, json={"type": "result", "score": "5-2"})
    scorer.post("/api/tables/1/games", json={})
    first = spectator.get(path := path.format(game))
    assert first.headers["content-encoding"] == "gzip"
    with monkeypatch.context() as patched:
        patched.setattr(hall.log, "_read", None)
        assert spectator.get(path, headers={"If-None-Match": first.headers["etag"]}).status_code == 304
        plain = spectator.get(path, headers={"Accept-Encoding": "gzip;q=0, identity"})
        assert (plain.content, "content-encoding" in plain.headers) == (first.content, False)
    scorer.patch(game, json={"players": {"blue": "Cy"}})
    assert "Cy" in spectator.get(path, headers={"If-None-Match": first.headers["etag"]}).text


def test_a_crowd_that_waits_for_a_replay_holds_up_no_write_and_no_scorer(scorer, spectator, game, monkeypatch):
    scorer.post("/api/tables/1/games", json={"first": "blue"})
    loads, go_on, load = [], threading.Event(), Log.load

    def held_load(log, game_id):
        loads.append(game_id)
        assert go_on.wait(90)
        return load(log, game_id)

    monkeypatch.setattr(Log, "load", held_load)
    with ThreadPoolExecutor(50) as crowd:
        replies = [crowd.submit(spectator.get, f"{game}/history") for _ in range(50)]
        eventually(lambda: loads)
        present = scorer.post(EVENTS, json=shot("blue-1")).json()["game_id"]
        assert len(scorer.get(f"/api/games/{present}/history").json()["steps"]) == 1
        go_on.set()
    assert ({reply.result().status_code for reply in replies}, len(loads)) == ({200}, 1)


def test_the_scorers_photo_passes_spectators_and_one_whose_sender_has_gone_is_dropped(scorer, hall, monkeypatch):
    queue, read = scorer.app.state.site.spectators_uploads, []
    queue.turns = asyncio.Semaphore(0)
    monkeypatch.setattr(hall.photo_workers, "call", lambda *job: read.append(job))
    request = httpx2.Request("POST", "http://hall.test/api/score", files={"photo": jpeg_of(9)})
    headers = [(name.lower(), value) for name, value in request.headers.raw]
    scope = {"type": "http", "method": "POST", "path": "/api/score", "query_string": b"", "headers": headers}
    messages = asyncio.Queue()
    messages.put_nowait({"type": "http.request", "body": request.read()})

    upload = scorer.portal.start_task_soon(scorer.app, scope, messages.get, asyncio.Queue().put)
    eventually(lambda: queue.taken)
    assert scorer.post("/api/score/upright", files={"photo": jpeg_of(9)}).status_code == 200
    scorer.portal.call(messages.put, {"type": "http.disconnect"})
    upload.result(90)
    assert (queue.taken, read) == (0, [])


def test_readers_give_way_to_a_write_but_not_for_ever(monkeypatch):
    async def is_let_in(turnstile):
        waiting = asyncio.create_task(turnstile.wait())
        for _ in range(5):
            await asyncio.sleep(0)
        return waiting.done(), waiting

    async def writes():
        turnstile = replies.Turnstile()
        monkeypatch.setattr(replies, "RIGHT_OF_WAY_S", 3600)
        with turnstile.giving_way():
            during, reader = await is_let_in(turnstile)
        await asyncio.wait_for(reader, 90)
        monkeypatch.setattr(replies, "RIGHT_OF_WAY_S", 0)
        with turnstile.giving_way():
            await asyncio.wait_for(turnstile.wait(), 90)
            with turnstile.giving_way():
                return during, (await is_let_in(turnstile))[0]

    # Playwright may have left its own event loop running in this thread.
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(asyncio.run, writes()).result() == (False, True)
