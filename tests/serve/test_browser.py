"""The page, in headless Chromium."""

from playwright.sync_api import expect, sync_playwright

from support import DEMOS, oracle


def test_a_visitor_steps_a_program_and_nothing_comes_from_another_host(serve):
    chromium, served = oracle("chromium"), serve(DEMOS / "poison.ll")
    asked, problems = [], []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_default_timeout(60_000)
        page.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", problems.append)
        page.on(
            "console", lambda message: message.type == "error" and problems.append(message.text)
        )
        with page.expect_websocket() as opened:
            page.goto(served.url)
        connection, drawn = opened.value, []
        connection.on("framereceived", lambda frame: drawn.append(frame))

        def sees(text):
            while not any(text in frame for frame in drawn):
                connection.wait_for_event("framereceived")

        sees(b"opened poison.ll")
        expect(page.locator("#starting")).to_be_hidden()
        page.keyboard.type("c")  # without a click: the terminal has the focus
        sees(b"branch-on-poison")
        page.keyboard.type(":quit\n")
        expect(page.get_by_text("Start again")).to_be_visible(timeout=60_000)
    assert problems == []
    assert [url for url in asked if not url.startswith(f"{served.origin}/")] == []
    assert any(url.endswith(".ttf") for url in asked)
