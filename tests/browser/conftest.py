"""One server and one Chromium for all browser tests. Any script error or outside request fails the test."""

import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driver import find_chromium, launch, running_app

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        if os.environ.get("NFA_RELU_REQUIRE_BROWSER"):
            pytest.fail("no Chrome or Chromium on PATH")
        pytest.skip("browser tests skipped: no Chrome or Chromium on PATH")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def app_url(browser):
    with running_app() as server:
        yield server.url


@pytest.fixture
def new_page(browser, app_url):
    """Opens a page as a new visitor would. Options go to the browser context (color_scheme, has_touch)."""
    contexts, faults = [], []

    def check_request(request):
        if not request.url.startswith((app_url, "blob:", "data:", "file:")):
            faults.append(f"request to {request.url}")

    def open_page(**options):
        contexts.append(
            browser.new_context(base_url=app_url, viewport={"width": 1280, "height": 720}, **options)
        )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", check_request)
        return page

    yield open_page
    for context in contexts:
        for page in context.pages:
            faults += page.get_by_text("Something went wrong on this page").all_inner_texts()
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()
