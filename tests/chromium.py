"""The browser that the tests of pages share."""

import os
import shutil

import pytest

# The first is Chromium without its windows, which opens a page in a third of the time.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
# With no graphics card, it would imitate one, which is slow to start.
FLAGS = ["--disable-gpu"]


@pytest.fixture(scope="module")
def browser():
    installed = [path for name in BROWSERS if (path := shutil.which(name))]
    path = os.environ.get("CHROMIUM") or next(iter(installed), None)
    if not path:
        give_up = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        give_up("Chromium is not on PATH, and CHROMIUM does not name it")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)
