import pytest
from playwright.sync_api import expect, sync_playwright

from tests.programs import require_program

expect.set_options(timeout=30_000)


# For this package alone: Playwright's event loop would be in the way of other tests.
@pytest.fixture(scope="package")
def browser():
    program = require_program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
