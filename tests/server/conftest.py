"""A browser, and one server on the example vault for the tests that only read."""

import pytest
from playwright.sync_api import sync_playwright

from tests.server.browsing import FLAGS
from tests.server.support import serving
from tests.support import EXAMPLE, program


@pytest.fixture(scope="package")
def example():
    with serving(EXAMPLE) as served:
        yield served


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS.split())
