"""What the browser tests share."""

import shutil
from contextlib import contextmanager

from conftest import need


def chromium():
    """The body of a fixture that gives a browser."""
    path = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    need(path, "Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@contextmanager
def watched(browser, own=(), expected=(), **options):
    """A page on which nothing may be thrown, alerted or logged, except what is `expected`.

    It may load only the addresses that start with one of `own`, besides those that it goes to.
    """
    page, trouble = browser.new_page(**options), []

    def requested(request):
        if not (request.is_navigation_request() or request.url.startswith(own)):
            trouble.append(request)

    def logged(message):
        if not any(each in message.text for each in expected):
            trouble.append(message.text)

    for event in ("pageerror", "dialog"):
        page.on(event, lambda what: trouble.append(what))
    page.set_default_timeout(20_000)
    page.on("console", logged)
    page.on("request", requested)
    yield page
    page.close()
    assert trouble == []
