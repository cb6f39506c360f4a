import gc
import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=30)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
# A browser, or a real server that is put in trouble, takes seconds for each test.
SLOW_FOLDERS = (ROOT / "tests" / "pages", ROOT / "tests" / "faults")

# Each core has a test on it, so the threads that NumPy and SciPy start in every process would only get in the way.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_configure(config):
    """Where Python is told to keep no bytecode, each of the many servers would compile SciPy and FastAPI afresh."""
    if sys.dont_write_bytecode:
        sys.dont_write_bytecode = False
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = sys.pycache_prefix = str(ROOT / ".pytest_cache" / "bytecode")


def pytest_ignore_collect(collection_path, config):
    """Merely importing the browsers' drivers takes seconds."""
    return True if collection_path in SLOW_FOLDERS and config.option.markexpr.startswith("not slow") else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if any(map(item.path.is_relative_to, SLOW_FOLDERS)):
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    """What has been imported is never garbage, and is most of what each collection would walk through."""
    gc.freeze()


@pytest.fixture(scope="session")
def shared():
    """The folder of scenes, games and other people's photographs that lies beside the checkout."""
    folder = ROOT.parent / "shared"
    if not (folder / "scenes").is_dir():
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("needs the test pictures in ../shared")
    return folder


@pytest.fixture(scope="session")
def samples():
    return ROOT / "sample_images"
