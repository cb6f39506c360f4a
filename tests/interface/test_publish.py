import shutil
from pathlib import Path

from typer.testing import CliRunner

from winkeye.cli import app


def test_publish_says_where_the_site_is_or_that_there_are_no_games(tmp_path):
    data, out = tmp_path / "data", tmp_path / "the site"
    words = ["publish", "--data", str(data), "--out", str(out)]
    refused = CliRunner().invoke(app, words)
    assert (refused.exit_code, "There are no games" in refused.output, out.exists()) == (1, True, False)

    shutil.copytree(Path(__file__).parent.parent / "released" / "0.1", data)
    done = CliRunner().invoke(app, words)
    assert (done.exit_code, str(out) in done.output, (out / "index.html").exists()) == (0, True, True)
