"""The manual's examples and links work."""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
README = PAGES[0].read_text(encoding="utf-8")


@pytest.mark.parametrize("page", ["README.md", "docs/python-api.md"])
def test_the_python_examples_run(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile(page, module_relative=False, encoding="utf-8")
    assert tried > 0
    assert failed == 0


def test_the_readmes_command_prints_what_it_shows():
    command, shown = re.search(r"```console\n\$ python -m uv run (.*)\n([^`]*)```", README).groups()
    words = [sys.executable, "-X", "utf8", "-m", *shlex.split(command)]
    printed = subprocess.run(words, cwd=ROOT, capture_output=True, encoding="utf-8", check=True).stdout
    assert printed.split() == shown.split()


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python .*pytest.*$", README, re.MULTILINE)
    assert "\n".join(command.split(" && ")) in (ROOT / ".ci" / "run").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_heading(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
