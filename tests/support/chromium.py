"""The browser for tests and benchmarks: the one named, else the system's, else Playwright's own."""

import os
import shutil
from contextlib import closing, contextmanager

from playwright.sync_api import expect, sync_playwright

PROGRAMS = ("chromium-headless-shell", "chromium")
"""The shell is the same engine without the browser's own window, which is costly to build for every profile."""
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE_MS = 20_000
expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def chromium():
    path = os.environ.get("OSLONA_CHROMIUM") or next(filter(None, map(shutil.which, PROGRAMS)), None)
    with sync_playwright() as driver, closing(driver.chromium.launch(executable_path=path, args=QUIET)) as browser:
        yield browser
