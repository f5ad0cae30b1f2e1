"""The Step and Theory pages, beyond the lecture."""

import random
import sys

import pytest
from playwright.sync_api import expect

from nfa_relu import NFA, random_nfa
from nfa_relu.formats import write
from nfa_relu.views.links import link_query, pack
from tests.browser import actions as do
from tests.browser.driver import go_to, running_app
from tests.browser.grids import click_row


def test_stepping_playing_and_scrubbing_need_no_server(page):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    do.open_app(page, "/?regex=(a|b)*abb&word=abb")
    sent.clear()
    do.press(page, "Forward")
    do.expect_status(page, "Step 1 of 3 {q0, q1}")
    page.get_by_role("slider", name="Step").fill("2")
    do.expect_status(page, "Step 2 of 3 {q0, q2}")
    do.press(page, "Play")
    do.expect_status(page, "Step 3 of 3 {q0, q3}")
    assert sent == []


def test_pointing_marks_every_view_and_an_epsilon_loop_stays_lit(page):
    nfa = NFA(["p", "q"], "a", [("p", "", "p"), ("p", "a", "q")], ["p"], ["q"])
    do.open_app(page, "/?" + link_query(pack(nfa), "a"))
    assert do.active_nodes(page) == ["p"]
    do.press(page, "Layers")
    do.press(page, "Weights")
    page.get_by_role("button", name="Weight from p to q on a").hover()
    for view in (".stage .arrow", ".layers .link", ".matrix td"):
        expect(page.locator(f"{view}.marked")).to_have_count(1)


def test_a_list_of_words_and_an_unknown_symbol(page):
    do.open_app(page)
    page.get_by_text("Test a list of words").click()
    page.get_by_label("Words, one a line").fill("abb\nazb\nbb")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("1 of 3 accepted")).to_be_visible()
    click_row(page.get_by_test_id("stDataFrame"), 1)
    do.expect_status(page, "Step 0 of 3 {q0}")
    expect(page.locator(".notice")).to_have_text("Not in the alphabet: 'z'.")
    page.get_by_role("textbox", name="Word", exact=True).fill("a" * 10_001)
    expect(page.locator(".notice")).to_contain_text("the limit is 10,000")


def test_a_large_automaton_shows_its_neighbourhood(page):
    nfa, word = random_nfa(200), "".join(random.Random(0).choices("ab", k=2000))
    do.open_app(page, "/automaton")
    do.upload(page, "large.json", write(nfa, ".json"))
    expect(page.get_by_text("edit it in the table")).to_be_visible()
    go_to(page, "Step")
    expect(page.get_by_text("Around the active states")).to_be_visible()
    do.type_word(page, word)
    page.keyboard.press("End")
    *_, active = nfa.run(word)
    expect(page.get_by_role("status")).to_contain_text(f"{len(active)} in all")
    expect(page.locator(".agreement")).to_contain_text("agree")


def test_a_refresh_keeps_the_step_and_gives_nothing_away(page):
    do.open_app(page)
    do.press(page, "Hide later steps")
    do.press(page, "Why?")
    page.keyboard.press("PageDown")
    page.reload()
    do.expect_status(page, "Step 1 of 5 {q0, q1}")
    expect(page.locator(".verdict")).to_have_text("Accepted or rejected?")
    expect(page.locator(".why")).to_contain_text("stays hidden")


def test_a_damaged_link_keeps_the_work_and_visitors_are_apart(page, new_page):
    do.open_app(page, "/?example=tomita2&word=10")
    do.open_app(page, "/?a=1.AAAA")
    expect(page.get_by_test_id("stAlert")).to_contain_text("This link is damaged")
    do.expect_status(page, "Step 0 of 2 {q0}")
    other = new_page(color_scheme="dark")
    do.open_app(other)
    do.expect_status(other, "Step 0 of 5 {q0}")


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has only one loopback address")
def test_a_hosted_app_shows_a_qr_code(browser):
    # Another loopback address stands for the lecturer's address on the class's network.
    with running_app(host="127.0.0.2") as server, browser.new_page() as hosted:
        do.open_app(hosted, server.url)
        do.press(hosted, "Link")
        expect(hosted.get_by_role("img", name="QR code of the link")).to_be_visible()
        assert hosted.get_by_label("Link to this step").input_value().startswith(server.url)


def test_theory_has_a_live_example_for_each_result(page):
    do.open_app(page, "/theory?example=tomita2")
    for tab, computed in (
        ("All paths", "f·s = nan"),
        ("Closure", "The closure is {q0, q1, q2}"),
        ("Training", "No mask is violated"),
    ):
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_text(computed)).to_be_visible()
        expect(page.get_by_role("status")).to_contain_text("Step 0 of")
    page.get_by_role("button", name="Step through this case").click()
    expect(page.get_by_text("A case from the Theory page")).to_be_visible()
    page.get_by_role("button", name="Back to Tomita 2").click()
    do.expect_status(page, "Step 0 of 6 {q0}")
