import os
from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.pages.rig import LAPTOP, TOKEN, PageServer, find_chromium, launch

# Only a broken test waits this long.
PATIENCE_MS = 120_000


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        reason = "The pages' tests need Chromium on PATH. Install it, as with `apt install chromium`."
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright, closing(launch(playwright)) as chromium:
        yield chromium


@pytest.fixture(scope="session")
def shared_server(browser, tmp_path_factory):
    with closing(PageServer("serve", "--tables", 2, "--data", tmp_path_factory.mktemp("data"))) as running:
        yield running


@pytest.fixture
def server(shared_server):
    """Table 1 has a new game, with blue to play."""
    shared_server.begin()
    return shared_server


@pytest.fixture
def own_server(browser, tmp_path):
    with closing(PageServer("serve", "--data", tmp_path / "data")) as running:
        yield running


@pytest.fixture
def visit(browser):
    """Opens an address in a browser of its own. An uncaught error, or a request to another host, fails the test."""
    faults = []

    def open_page(url, scorer=False, screen=LAPTOP, motion="reduce"):
        context = contexts.enter_context(browser.new_context(**screen, reduced_motion=motion, locale="en-GB"))
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda fault: faults.append(fault.error.stack))
        context.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        if scorer:
            context.request.get("/".join(url.split("/")[:3]) + f"/scorer?token={TOKEN}")
        page = context.new_page()
        page.goto(url)
        return page

    with ExitStack() as contexts:
        yield open_page
    assert not faults
