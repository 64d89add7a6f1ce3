"""The browser for tests and benchmarks: the one named, else the system's, else Playwright's own."""

import os
import shutil
from contextlib import closing, contextmanager

from playwright.sync_api import sync_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium():
    path = os.environ.get("OSLONA_CHROMIUM") or shutil.which("chromium")
    with sync_playwright() as driver, closing(driver.chromium.launch(executable_path=path, args=QUIET)) as browser:
        yield browser
