import shutil
from pathlib import Path

import pytest

from winkeye.commands import options
from winkeye.hall.storage.backups import kept_backups

RELEASED = Path(__file__).parents[1] / "released"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The data folder, beside the private one in which 0.2 kept its games."""
    private = tmp_path / "Packages/PythonSoftwareFoundation.Python.3.12_qbz5n2kfra8p0/LocalCache/Local/winkeye"
    shutil.copytree(RELEASED / "0.2", private)
    monkeypatch.setattr(options, "user_data_path", lambda *_, **__: tmp_path / "winkeye")
    return tmp_path / "winkeye"


def test_games_and_settings_are_brought_across_once(folder, capsys):
    assert options.data_folder(None) == folder
    assert (folder / "settings.json").exists()
    assert b"Zo" in (folder / "winkeye.sqlite3").read_bytes()
    assert "have been copied" in capsys.readouterr().out
    options.data_folder(None)
    assert capsys.readouterr().out == ""


def test_games_that_are_here_already_stay_and_the_others_become_a_backup(folder):
    shutil.copytree(RELEASED / "0.1", folder)
    options.data_folder(None)
    assert (folder / "winkeye.sqlite3").read_bytes() == (RELEASED / "0.1" / "winkeye.sqlite3").read_bytes()
    assert [(each.name, each.games) for each in kept_backups(folder)] == [("from-store-python-3.12.sqlite3", 3)]
