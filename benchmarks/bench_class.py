"""A class on one server: 30 visitors on loopback, while two trainings run in real browsers.

Thirty browsers would not fit beside the server, so each visitor speaks the browser's WebSocket protocol.
Each has an automaton of its own, sends a new word every two to four seconds, and checks that the answer
is about its own automaton and word. NFA_RELU_SOAK_SECONDS sets the length; the default is ten minutes.
"""

import asyncio
import json
import os
import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from statistics import median, quantiles

import psutil
from playwright.sync_api import sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from benchmarks import shapes
from benchmarks.harness import SEED, Row, duration
from nfa_relu.views.links import link_query, pack
from tests.browser.driver import launch, running_app

VISITORS = 30
SECONDS = float(os.environ.get("NFA_RELU_SOAK_SECONDS", 600))


async def rerun(socket, query: str = "", component: str = "", state: dict | None = None) -> dict:
    """Run the page once, and return its components by name as (id, data)."""
    request = BackMsg()
    request.rerun_script.query_string = query
    if component:
        request.rerun_script.widget_states.widgets.add(id=component, json_value=json.dumps(state))
    await socket.send(request.SerializeToString())
    found = {}
    while (message := ForwardMsg.FromString(await socket.recv())).WhichOneof("type") != "script_finished":
        element = message.delta.new_element
        assert not element.HasField("alert") and not element.HasField("exception"), element
        if element.HasField("bidi_component"):
            shown = element.bidi_component
            found[shown.component_name] = shown.id, json.loads(json.loads(shown.json)["text"])
    return found


async def visitor(url: str, number: int) -> list[float]:
    rng, nfa = random.Random(SEED + number), shapes.dense(4 + number % 27, 2, SEED + number)
    name = {state: f"v{number}{state}" for state in nfa.states}
    nfa = nfa.replace(
        states=name.values(),
        transitions=[(name[p], a, name[q]) for p, a, q in nfa.transitions],
        initial=map(name.get, nfa.initial),
        accepting=map(name.get, nfa.accepting),
    )
    query, times = link_query(pack(nfa), ""), []
    await asyncio.sleep(number / 3)
    async with connect(url.replace("http", "ws") + "/_stcore/stream", max_size=None, proxy=None) as socket:
        stepper, data = (await rerun(socket, query))["stepper"]
        end = time.monotonic() + SECONDS
        while time.monotonic() < end:
            await asyncio.sleep(rng.uniform(2, 4))
            word = "".join(rng.choices("ab", k=rng.randint(3, 20)))
            request = {"number": len(times) + 1, "opening": data["opening"]["id"], "word": word}
            start = time.perf_counter()
            run = (await rerun(socket, "", stepper, {"request": request}))["stepper"][1]["run"]
            times.append(time.perf_counter() - start)
            assert (run["text"], run["states"], run["accepted"]) == (
                word,
                list(nfa.states),
                nfa.accepts(word),
            )
    return times


async def whole_class(url: str) -> list[float]:
    visits = asyncio.gather(*(visitor(url, number) for number in range(VISITORS)))
    return [seconds for times in await asyncio.wait_for(visits, SECONDS + 120) for seconds in times]


def megabytes(server: psutil.Process) -> float:
    workers = [child for child in server.children() if "worker" in " ".join(child.cmdline())]
    return sum(process.memory_info().rss for process in (server, *workers)) / 1e6


def rows() -> Iterator[Row]:
    with running_app() as server, sync_playwright() as playwright, ThreadPoolExecutor(1) as pool:
        browser, memory, trainings = launch(playwright), [], 0
        trainers = [browser.new_page(), browser.new_page()]
        for page in trainers:
            page.goto(f"{server.url}/train?example=tomita3")
        answers = pool.submit(asyncio.run, whole_class(server.url))
        while not answers.done():
            for page in trainers:
                if not page.get_by_role("button", name="Stop").count():
                    page.get_by_role("button", name="Start training").click()
                    trainings += 1
            time.sleep(2)
            memory.append(megabytes(psutil.Process(server.process.pid)))
        times = answers.result()
    slow = quantiles(times, n=20)[-1]
    work = f"{VISITORS} visitors, {len(times):,} checked answers, {trainings} trainings in {SECONDS:g} s"
    yield Row(work, f"median {duration(median(times))}, 95% within {duration(slow)}", "", "1 s", slow <= 1)
    fifth = len(memory) // 5
    early, late = median(memory[fifth : 2 * fifth]), median(memory[-fifth:])
    yield Row(
        "Memory of server and workers, second fifth and last",
        f"{early:,.0f} MB, {late:,.0f} MB",
        "",
        "flat (5%)",
        late <= 1.05 * early,
    )
