"""What is installed is enough, with no checkout beside it."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    source = shutil.copytree(
        ROOT, folder / "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "node_modules")
    )
    build = "import sys, setuptools.build_meta as backend; backend.build_wheel(sys.argv[1])"
    subprocess.run([sys.executable, "-c", build, folder], cwd=source, check=True, capture_output=True)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as contents:
        contents.extractall(folder / "site")
    return folder / "site"


def test_the_wheel_holds_the_pages_and_the_demo(unpacked):
    pages = {path.relative_to(ROOT) for path in (ROOT / "api" / "static").rglob("*") if path.is_file()}
    assert pages <= {path.relative_to(unpacked / "winkeye") for path in (unpacked / "winkeye").rglob("*/*")}
    assert 0 < (unpacked / "winkeye" / "demo.mp4").stat().st_size < 3_000_000


def test_the_wheel_installs_one_name(unpacked):
    assert [path.name for path in unpacked.iterdir() if path.suffix != ".dist-info"] == ["winkeye"]


def test_the_wheel_scores_a_photo_beside_a_users_own_modules(unpacked, samples, tmp_path):
    for name in ("rules", "vision", "calibration", "api"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('Not a part of winkeye.')")
    shutil.copy(samples / "overhead-1080p.jpg", tmp_path / "photo.jpg")
    script = "import json, winkeye; print(json.dumps([winkeye.__file__, winkeye.read_photo('photo.jpg').tiddlies]))"
    environment = os.environ | {"PYTHONPATH": str(unpacked)}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment)
    module, tiddlies = json.loads(printed)
    assert Path(module).is_relative_to(unpacked)
    assert tiddlies == json.loads((samples / "overhead-1080p.json").read_bytes())["tiddlies"]
