import pytest
from fastapi.testclient import TestClient

from tests.apps import create_app
from winkeye.api.desk.reach import Reach
from winkeye.api.desk.reception import Reception
from winkeye.commands.hosting import VIDEO
from winkeye.hall.desk.notes import LastSettings


@pytest.fixture
def reception(monkeypatch):
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "1")
    monkeypatch.setattr("winkeye.hall.desk.awake.LOOK_EVERY_S", 0.02)
    return Reception(Reach("127.0.0.1", 8000, None), LastSettings(), VIDEO, create_app)


@pytest.fixture
def desk(scorer, reception):
    return reception.desk


@pytest.fixture
def scorer(hall, settings, reception):
    headers = {"Authorization": f"Bearer {settings.token}"}
    with TestClient(create_app(hall, settings, reception), headers=headers) as client:
        yield client
