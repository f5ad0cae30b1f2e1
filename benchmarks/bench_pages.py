"""The app in headless Chromium at 1280×720, which shares the machine with the server.

A step is timed inside the page, from the key event until its frame has been painted, in software. An edit
runs from the event to the frame that shows the server's answer. Each figure is a median, with the worst.
"""

import random
import time
from collections.abc import Iterator
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks import shapes
from benchmarks.harness import SEED, Row, duration
from nfa_relu import NFA
from nfa_relu.views.links import link_query, pack
from tests.browser import actions as do
from tests.browser.driver import launch, running_app

# For each page, something that appears only when it has been drawn to the end.
PAGES = {
    "Automaton": ".editor .node",
    "Compare": "[data-testid=stFileUploader]",
    "Train": ".st-key-train-target",
    "Learn": "textarea",
    "Extract": "[data-testid=stBaseButton-primary]",
    "Language models": "[data-testid=stTabs]",
    "Theory": ".weights",
    "Step": ".stepper.full .node",
}

_STEPS = """async (root) => {
    const times = [], drawn = new MessageChannel();
    for (let k = 0; k < 120; k++) {
        await new Promise(requestAnimationFrame);
        const { step, run } = root.parentNode.mounted, start = performance.now();
        root.dispatchEvent(new KeyboardEvent("keydown", {key: step < run.length ? "ArrowRight" : "Home"}));
        // A message posted inside a frame arrives once that frame has been painted.
        await new Promise((resolve) => { drawn.port1.onmessage = resolve; drawn.port2.postMessage(0); });
        times.push((performance.now() - start) / 1000);
        await new Promise((resolve) => setTimeout(resolve, 30));
    }
    return times;
}"""
_UNTIL = """async (root, [action, done]) => {
    const deep = (query) => [...document.querySelectorAll(".stBidiComponent *")]
        .map((element) => element.shadowRoot?.querySelector(query)).find(Boolean);
    const start = performance.now();
    eval(action);
    do await new Promise(requestAnimationFrame); while (!eval(done));
    return (performance.now() - start) / 1000;
}"""


def row(work: str, times: list[float], target: float) -> Row:
    ours = f"{duration(median(times))} (worst {duration(max(times))})"
    return Row(work, ours, "", duration(target), median(times) <= target)


def new_visitor(browser: Browser, url: str | None = None) -> Page:
    page = browser.new_page(base_url=url, viewport={"width": 1280, "height": 720})
    page.wait_for_timeout(700)  # a new browser profile keeps both cores busy for a moment
    return page


def load(page: Page, url: str) -> float:
    page.goto("about:blank")
    start = time.perf_counter()
    page.goto(url, wait_until="commit")
    page.wait_for_function("document.querySelector('.st-key-stepper')?.offsetHeight > 300")
    return time.perf_counter() - start


def open_run(page: Page, nfa: NFA, length: int) -> None:
    do.open_app(page, "/?" + link_query(pack(nfa), shapes.words(nfa, 1, length, length, SEED)[0]))


def until(page: Page, selector: str, action: str, done: str) -> float:
    page.wait_for_timeout(300)
    return page.locator(selector).evaluate(_UNTIL, [action, done])


def new_words(page: Page, lengths: range) -> list[float]:
    rng, action = random.Random(SEED), "root.value = '{}'; root.dispatchEvent(new Event('input'))"
    done = "root.getRootNode().querySelector('[role=status]').textContent.includes('of {} ')"
    words = ["".join(rng.choices("ab", k=length)) for length in lengths]
    return [until(page, "input.word", action.format(word), done.format(len(word))) for word in words]


def rows() -> Iterator[Row]:
    with sync_playwright() as playwright:
        browser, launches = launch(playwright), []
        for _ in range(3):
            page, start = new_visitor(browser), time.perf_counter()
            with page, running_app() as server:
                load(page, server.url)
                launches.append(time.perf_counter() - start)
        yield row("Launch to the first usable stepper", launches, 4)
        with running_app() as server:
            yield from running_server_rows(browser, server.url)


def running_server_rows(browser: Browser, url: str) -> Iterator[Row]:
    page, first_loads, later_loads = new_visitor(browser, url), [], []
    load(page, url)
    page.wait_for_timeout(8000)  # the job workers start
    for _ in range(7):
        with new_visitor(browser) as other:
            first_loads.append(load(other, url))
            later_loads.append(load(other, url))
    yield row("Running server, a browser with an empty cache, to the stepper", first_loads, 1)
    yield row("Running server, a browser that has been here", later_loads, 1)

    for title, ready in PAGES.items():
        click = f"[...root.querySelectorAll('a')].find((a) => a.innerText.endsWith('{title}')).click()"
        times = []
        for _ in range(3):
            away = "Compare" if title != "Compare" else "Step"
            page.locator("header a", has_text=away).click()
            page.locator(PAGES[away]).first.wait_for()
            page.wait_for_timeout(400)
            times.append(
                until(page, "header", click, f"document.querySelector('{ready}') || deep('{ready}')")
            )
        yield row(f"Change of page to {title}", times, 0.5)

    for states, length in ((6, 10), (30, 100), (200, 2000)):
        size = f"{states} states, {length:,} symbols"
        open_run(page, shapes.dense(states, 2, SEED), length)
        yield row(f"A step, {size}", page.locator(".stepper").evaluate(_STEPS), 0.016)
        yield row(
            f"A new word, {size}", new_words(page, range(length + 1, length + 10)), 0.3 if states <= 30 else 1
        )
        for tool in ("Weights", "Layers", "Subset DFA", "Why?", "Table", "Path counts"):
            do.press(page, tool)
        page.locator(".subsets tr").first.wait_for()
        yield row(f"A step with every view open, {size}", page.locator(".stepper").evaluate(_STEPS), 0.016)

    open_run(page, shapes.dense(30, 2, SEED), 20)
    page.locator("header a", has_text="Automaton").click()
    page.locator(".st-key-preview .heatmap").first.wait_for()
    key = "root.dispatchEvent(new KeyboardEvent('keydown', {key: 'n'}))"
    size = "deep('.stepper').parentNode.mounted.run.size"
    edits = [until(page, ".editor", key, f"{size} == {count}") for count in range(31, 40)]
    yield row("An edit on the canvas to the new trace, 30 states", edits, 0.3)
