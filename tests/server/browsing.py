"""What the tests in a browser share."""

import contextlib

from playwright.sync_api import expect

FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync"
)
DRAWN = "document.querySelector('.drawing')._cyreg.cy"
expect.set_options(timeout=30_000)


@contextlib.contextmanager
def visiting(browser, served, path, **options):
    """A page that may raise no error, break no content policy, and ask nothing of any other server."""
    faults = []
    with browser.new_context(base_url=served.url, **options) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on(
            "console",
            lambda message: "Content Security Policy" in message.text and faults.append(message.text),
        )
        page.on("request", lambda request: served.url in request.url or faults.append(request.url))
        page.goto(path)
        expect(page.locator("h1")).to_be_visible()
        yield page
    assert not faults


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def drawn(page):
    return sorted(page.evaluate(f"{DRAWN}.nodes().map(node => node.data('title'))"))
