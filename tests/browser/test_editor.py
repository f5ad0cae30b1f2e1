"""The Automaton page."""

import itertools
import json
import re
import time

from playwright.sync_api import expect

from nfa_relu import NFA, example
from nfa_relu.formats import read, write
from tests.browser import actions as do
from tests.browser.driver import go_to
from tests.browser.grids import edit_cell
from tests.strategies import HOSTILE_NAMES

JFLAP = b"""<structure><type>fa</type><automaton>
<state id="0" name="even"><x>80</x><y>90</y>%s<final/></state>
<state id="1" name="odd"><x>260</x><y>170</y></state>
<transition><from>0</from><to>1</to><read>0,1</read></transition>
<transition><from>1</from><to>0</to><read>1</read></transition>
</automaton></structure>"""


def saved(page):
    nfa = read(do.download(page, ".json"), "saved.json").nfa
    page.keyboard.press("Escape")
    return nfa


def test_by_keyboard_alone_and_faster_than_the_server(page):
    do.start_blank(page)
    expect(page.get_by_role("application")).to_be_focused()
    keys = "n n n a m ArrowLeft Enter b Enter m ArrowLeft Enter Enter Enter x Enter ArrowDown"
    for key in keys.split():
        page.keyboard.press(key)
    go_to(page, "Step")
    expect(page.locator(".full .node text")).to_have_text(["x", "q1", "q2"])
    expect(page.locator(".full .node").first).to_have_attribute("transform", re.compile(",110"))
    nfa = saved(page)
    assert nfa == NFA(["x", "q1", "q2"], "b", [("q2", "b", "q1"), ("q1", "", "x")], ["x"], ["q2"])
    assert nfa.positions["x"][1] == nfa.positions["q1"][1] + 10


def test_a_drawing_outlives_its_tab(page):
    do.start_blank(page)
    page.mouse.dblclick(300, 400)
    page.wait_for_function("localStorage['nfa-relu.drawing']")
    later = page.context.new_page()
    page.close()
    do.open_app(later)
    do.expect_status(later, "Step 0 of 5 {q0}")
    later.reload()
    later.get_by_role("button", name="Back to My automaton").click()
    expect(later.locator(".stage .node")).to_have_count(1)


def test_by_touch_with_a_visible_epsilon(new_page):
    page = new_page(has_touch=True)
    do.start_blank(page)
    finger, clock = page.context.new_cdp_session(page), itertools.count(time.time(), 0.05)

    def touch(kind, *points):
        # Stamped by a clock of its own, so that a slow machine still makes a double tap.
        touches = [{"x": x, "y": y} for x, y in points]
        event = {"type": f"touch{kind}", "touchPoints": touches, "timestamp": next(clock)}
        finger.send("Input.dispatchTouchEvent", event)

    for x in (200, 200, 420, 420):
        touch("Start", (x, 400))
        touch("End")
    x, y, radius = do.centre(page, "q0")
    for kind, at in (("Start", x + radius), ("Move", x + 90), ("Move", 420)):
        touch(kind, (at, y))
    touch("End")
    page.get_by_role("button", name="ε", exact=True).tap()
    do.expect_status(page, "Step 0 of 0 {q0, q1}")


def test_upload_move_tidy_and_undo(page):
    do.open_app(page, "/automaton")
    do.upload(page, "parity.jff", JFLAP % b"<initial/>")
    expect(page.get_by_test_id("stAlert")).to_contain_text("0,1")
    x, y, _ = do.centre(page, "odd")
    do.drag(page, (x, y), (x + 125, y))
    do.press(page, "Tidy")
    expect(do.state(page, "odd")).not_to_have_attribute("transform", "translate(360,170)")
    do.press(page, "Undo")
    expect(do.state(page, "odd")).to_have_attribute("transform", "translate(360,170)")
    go_to(page, "Step")
    expect(page.locator(".stage .node").last).to_have_attribute("transform", "translate(360,170)")
    assert saved(page).positions == {"even": (80, 90), "odd": (360, 170)}

    go_to(page, "Automaton")
    do.press(page, "Undo")
    do.press(page, "Undo")
    expect(page.locator(".editor .node")).to_have_count(4)
    do.expect_status(page, "Step 0 of 5 {q0}")
    expect(page.get_by_text("Waits in q0")).to_be_visible()


def test_bad_input_keeps_the_automaton_and_a_draft_gets_a_hint(page):
    do.open_app(page, "/automaton")
    do.upload(page, "stack.jff", b"<structure><type>pda</type></structure>")
    expect(page.get_by_test_id("stAlert")).to_contain_text("pushdown")
    page.get_by_label("Regular expression").fill("a*(b*c")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("stAlert")).to_contain_text("character 3: '(' is never closed")
    assert saved(page) == example("ends-with-abb")

    do.upload(page, "startless.jff", JFLAP % b"")
    expect(page.locator(".hint")).to_contain_text("needs a start state")
    page.mouse.click(*do.centre(page, "even")[:2])
    do.press(page, "Start")
    do.expect_status(page, "Step 0 of 0 {even}")


def test_table_generator_and_canvas_show_one_automaton(page):
    do.open_app(page, "/automaton")
    page.get_by_text("Transition table").click()
    table = page.get_by_test_id("stDataFrame")
    edit_cell(table, 3, 3, "q0, new")
    expect(page.locator(".editor .node")).to_have_count(5)
    edit_cell(table, 0, 5, "q1")
    expect(page.locator(".editor .arrow text").get_by_text("a,ε")).to_be_visible()
    go_to(page, "Step")
    do.expect_status(page, "Step 0 of 5 {q0, q1}")
    assert {("q3", "a", "new"), ("q0", "", "q1")} <= set(saved(page).transitions)
    go_to(page, "Automaton")
    page.get_by_role("button", name="Generate").first.click()
    page.get_by_text("10 states over abcd").click()
    expect(page.get_by_role("spinbutton", name="States", exact=True)).to_have_value("10")
    do.press(page, "Generate an automaton")
    expect(page.locator(".editor .node")).to_have_count(10)


def test_names_stay_text(page):
    names = HOSTILE_NAMES
    nfa = NFA(names, names, [(name, name, name) for name in names], names, names)
    do.open_app(page, "/automaton")
    do.upload(page, "![x](y) *a*.json", write(nfa, ".json"))
    expect(page.locator(".editor .node text")).to_have_text(names)
    expect(page.get_by_text("![x](y) *a*.json")).to_be_visible()
    document = json.loads(write(nfa, ".json")) | {"initial": ["![x](http://localhost/y)"]}
    do.upload(page, "bad.json", json.dumps(document).encode())
    expect(page.get_by_test_id("stAlert")).to_contain_text("![x](http")
    expect(page.get_by_test_id("stMain").locator("img, a[href*=localhost]")).to_have_count(0)
