import os
import shutil
import socket
import threading
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import Locator, sync_playwright

from rulebard.server.house import House
from rulebard.server.serving import HouseServer
from rulebard.server.settings import Settings
from support import TOKEN

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="module")
def chromium():
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    path = os.environ.get("CHROMIUM") or next(found, None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH, and CHROMIUM does not name it")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture(autouse=True)
def no_quicker_than_the_scripts(monkeypatch):
    """Playwright acts as soon as an element shows, which can be before the page's scripts have run."""

    def once_loaded(act):
        def patiently(locator, *args, **options):
            locator.wait_for(state="attached")
            locator.page.wait_for_load_state("domcontentloaded")
            return act(locator, *args, **options)

        return patiently

    for name in ("click", "tap", "fill", "press", "check", "select_option", "set_input_files"):
        monkeypatch.setattr(Locator, name, once_loaded(getattr(Locator, name)))


class Site:
    """A real server, which a test can stop and start again on the same port."""

    def __init__(self, encoder):
        self.encoder, self.port = encoder, 0

    def start(self):
        listener = socket.create_server(("127.0.0.1", self.port))
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.server = HouseServer(House(Settings(), self.encoder))
        self.thread = threading.Thread(target=self.server.run, args=([listener],))
        self.thread.start()

    def stop(self):
        self.server.should_exit = True
        self.thread.join()


@pytest.fixture
def site(encoder):
    site = Site(encoder)
    site.start()
    yield site
    site.stop()


@contextmanager
def _visit(chromium, url, **options):
    with chromium.new_context(reduced_motion="reduce", **options) as context:
        page, faults = context.new_page(), []
        page.set_default_timeout(45_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.goto(url)
        yield page
        assert faults == []


@pytest.fixture
def page(chromium, site):
    with _visit(chromium, f"{site.url}/host?token={TOKEN}", viewport={"width": 1280, "height": 800}) as page:
        yield page


@pytest.fixture
def phone(chromium, site):
    with _visit(chromium, f"{site.url}/host?token={TOKEN}", **PHONE) as page:
        yield page


@pytest.fixture
def friend(chromium):
    """Opens a link on a phone that has never been here."""
    with ExitStack() as stack:
        yield lambda url: stack.enter_context(_visit(chromium, url, **PHONE))
