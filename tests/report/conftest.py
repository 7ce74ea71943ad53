import json

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path="/usr/bin/chromium")


@pytest.fixture
def open_report(browser):
    """Opens a folder's page. The test fails on any message, dialog, or request for another file."""
    contexts, complaints = [], []

    def open_page(folder, **options):
        url = (folder / "report.html").as_uri()
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error.stack))
        page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda sent: sent.url == url or complaints.append(sent.url))
        page.goto(url)
        page.data = json.loads(page.locator("#data").text_content())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert complaints == []


@pytest.fixture
def assert_all_drawn():
    def check(page):
        has_ink = """canvas => canvas.getContext("2d")
            .getImageData(0, 0, canvas.width, canvas.height).data.some((byte) => byte > 0)"""
        canvases = page.locator("canvas").element_handles()
        assert canvases
        for canvas in canvases:
            canvas.scroll_into_view_if_needed()
            page.wait_for_function(has_ink, arg=canvas)
        for summary in page.locator("summary").all():
            summary.press("Enter")
        page.wait_for_function("() => !document.querySelector('details:not(:has(td))')")
        assert not {"NaN", "undefined", "null"} & set(page.inner_text("main").split())

    return check


@pytest.fixture(scope="session")
def markup():
    return "</script><img src=x onerror=alert(1)><!--"
