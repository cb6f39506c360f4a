import pytest
from fastapi.testclient import TestClient

from tests.apps import create_app
from tests.recorder.conftest import mjpeg, open_hall, script
from winkeye.api.site import Settings

__all__ = ["mjpeg", "open_hall", "script"]


@pytest.fixture
def settings():
    return Settings("the-token", "http://hall.test:8000")


@pytest.fixture
def hall(open_hall):
    return open_hall(tables=2)


@pytest.fixture
def scorer(hall, settings):
    with TestClient(create_app(hall, settings), headers={"Authorization": f"Bearer {settings.token}"}) as client:
        yield client


@pytest.fixture
def spectator(scorer):
    client = TestClient(scorer.app)
    client.portal = scorer.portal
    return client


@pytest.fixture
def game(scorer):
    """The address of table 1's game, in which blue is to play."""
    players = {"blue": "Ann", "red": "Ann", "green": "Bo", "yellow": "Bo"}
    state = scorer.post("/api/tables/1/games", json={"first": "blue", "players": players, "match": "Cup"}).json()
    return f"/api/games/{state['game_id']}"
