import pytest
from fastapi.testclient import TestClient

from winkeye.api.app import create_app
from winkeye.api.desk.desk import Desk
from winkeye.api.desk.notes import LastSettings
from winkeye.api.desk.reach import Reach
from winkeye.commands.hosting import VIDEO


@pytest.fixture
def desk(hall, monkeypatch):
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "1")
    monkeypatch.setattr("winkeye.api.desk.awake.LOOK_EVERY_S", 0.02)
    return Desk(hall.database.folder, Reach("127.0.0.1", 8000, None), LastSettings(), VIDEO, create_app)


@pytest.fixture
def scorer(hall, settings, desk):
    headers = {"Authorization": f"Bearer {settings.token}"}
    with TestClient(create_app(hall, settings, desk), headers=headers) as client:
        yield client
