from contextlib import ExitStack, closing

import pytest

from tests.recorder.direct_show import DirectShow
from tests.recorder.stand_ins import SCRIPTED, MjpegCamera, Script


@pytest.fixture
def mjpeg():
    with closing(MjpegCamera()) as camera:
        yield camera


@pytest.fixture
def direct_show(monkeypatch):
    return DirectShow(monkeypatch)


@pytest.fixture
def script(tmp_path, monkeypatch):
    monkeypatch.setenv("SCRIPT_FOLDER", str(tmp_path))
    return Script(tmp_path)


@pytest.fixture
def open_hall(tmp_path, script):
    """Opens a hall on the test's one data folder. Whatever is open is closed when the test ends."""
    from winkeye.hall.tables.hall import Hall

    with ExitStack() as halls:
        yield lambda *cameras, tables=0: halls.enter_context(
            closing(Hall(tmp_path / "data", cameras, tables, SCRIPTED))
        )
