"""Retake the manual's pictures: `python -m docs.take_screenshots`, in a checkout with the test tools."""

from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from nfa_relu import example, formats
from tests.browser import actions as do
from tests.browser.driver import launch, running_app
from tests.formats.samples import zipped


def step(page):
    do.open_app(page, "/?example=third-from-end&word=babaab")
    page.mouse.click(*do.heatmap_point(page, 3, 6))


def automaton(page):
    do.open_app(page, "/automaton?example=a-b-c")


def compare(page):
    answer, files = example("two-zeros-one-one"), {}
    for number, extension in enumerate((".jff", ".dot", ".jff", ".csv", ".jff", ".json"), 1):
        moves = [move for place, move in enumerate(answer.transitions) if place != number or number % 3 == 0]
        files[f"submission-{number}{extension}"] = formats.write(answer.replace(transitions=moves), extension)
    page.goto("/compare?example=two-zeros-one-one")
    page.locator("input[type=file]").set_input_files(
        {"name": "class.zip", "mimeType": "", "buffer": zipped(files)}
    )
    expect(page.get_by_text("6 files:")).to_be_visible()


def train(page):
    page.goto("/train")
    page.get_by_role("button", name="Start training").click()
    expect(page.get_by_text("Finished.")).to_be_visible()


def extract(page):
    page.goto("/extract")
    page.get_by_role("button", name="Train and extract").click()
    expect(page.get_by_text("L* gives")).to_be_visible()


def weighted(page):
    page.goto("/language_models")
    expect(page.get_by_text("Probability 0.")).to_be_visible()


def main():
    expect.set_options(timeout=60_000)
    with running_app() as server, sync_playwright() as playwright:
        browser = launch(playwright)
        for show in (step, automaton, compare, train, extract, weighted):
            with browser.new_page(base_url=server.url, viewport={"width": 1280, "height": 720}) as page:
                show(page)
                page.mouse.move(1100, 30)
                page.wait_for_timeout(2_000)  # plots and tables paint after their text
                page.screenshot(path=Path(__file__).parent / "images" / f"{show.__name__}.png")


if __name__ == "__main__":
    main()
