import csv

from playwright.sync_api import expect

from nfa_relu import NFA, example, formats
from tests.browser.driver import go_to
from tests.browser.grids import click_row
from tests.formats.samples import jff, zipped

HOSTILE = "![x](y)<img src=x onerror=alert(1)>.jff"


def choose(page, group, option):
    page.get_by_role("radiogroup", name=group).get_by_role("radio", name=option, exact=True).click()


def type_regex(page, group, side, pattern):
    choose(page, group, "Regex")
    page.get_by_label(f"Regular expression of the {side}").fill(pattern)
    page.keyboard.press("Enter")


def upload(page, name, data):
    page.locator("input[type=file]").last.set_input_files({"name": name, "mimeType": "", "buffer": data})


def test_marking_a_class_from_reference_to_report(page):
    answer = example("two-zeros-one-one")
    files = {f"right{extension}": formats.write(answer, extension) for extension in (".jff", ".dot", ".csv")}
    files |= {HOSTILE: jff("0,1"), "same mistake.mata": formats.write(NFA.from_regex("1|0"), ".mata")}
    page.goto("/compare")
    type_regex(page, "Reference", "reference", "000*|000*10*|0100*|1000*")
    upload(page, "class.zip", zipped(files | {"broken.jff": "<structure>"}))
    summary = page.get_by_text("6 files: 3 equal, 2 different (1 language), 1 unreadable.")
    expect(summary).to_be_visible()

    with page.expect_download() as download:
        page.get_by_role("button", name="Download marks.csv").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["group"] for row in rows] == ["1", "1", "1", "2", "2", ""]
    assert (rows[3]["wrongly accepted"], rows[3]["wrongly rejected"]) == ("0", "00")

    table = page.get_by_test_id("stDataFrame")
    for _ in range(2):  # the same row opens again after it was closed
        click_row(table, 3)
        dialog = page.get_by_role("dialog")
        expect(dialog.get_by_text(f"class.zip/{HOSTILE}")).to_be_visible()
        expect(dialog.get_by_text("JFLAP would read the commas too")).to_be_visible()
        page.keyboard.press("Escape")
        expect(dialog).to_be_hidden()
    click_row(table, 3)
    dialog.get_by_role("button", name="Open in the stepper").last.click()
    expect(page.get_by_role("status").filter(has_text="Step 0 of 1")).to_be_visible()

    go_to(page, "Compare")
    expect(page.get_by_role("radio", name="As before")).to_be_checked()
    expect(summary).to_be_visible()
    expect(dialog).to_be_hidden()
    page.reload()
    expect(summary).to_be_visible()
    upload(page, "late.json", formats.write(answer, ".json"))
    expect(page.get_by_text("7 files: 4 equal")).to_be_visible()
    page.get_by_text("Add to the files marked before").click()
    expect(page.get_by_text("both accept exactly the same words")).to_be_visible()


def test_a_counterexample_replays_on_both_diagrams(page):
    page.goto("/compare")
    type_regex(page, "Compare with", "other", "(a|b")
    expect(page.get_by_text("is never closed")).to_be_visible()
    type_regex(page, "Compare with", "other", "(a|b)*abb|ab")
    reference, other = page.locator(".replay .card").nth(0), page.locator(".replay .card").nth(1)
    expect(reference.locator(".no")).to_have_text("✗ rejects")
    expect(other.locator(".yes")).to_have_text("✓ accepts")
    expect(reference.locator(".node.on text")).to_have_text(["q0", "q2"])
    page.get_by_role("button", name="Back").click()
    expect(reference.locator(".node.on text")).to_have_text(["q0", "q1"])
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".replay [role=status]")).to_have_text("Step 0 of 2")
    type_regex(page, "Compare with", "other", "(a+b)*abb")
    expect(page.get_by_text("For 'or', write |")).to_be_visible()
    type_regex(page, "Compare with", "other", "(a*b*)*abb")
    expect(page.get_by_text("both accept exactly the same words")).to_be_visible()


def test_a_transformation_becomes_the_current_automaton(page):
    page.goto("/compare?example=third-from-end")
    page.get_by_role("tab", name="Transform").click()
    expect(page.get_by_text("8 states, 16 moves")).to_be_visible()
    choose(page, "Transformation", "To a regex")
    expect(page.get_by_text("(a|b)*a(a|b)(a|b)")).to_be_visible()
    choose(page, "Transformation", "Minimise")
    expect(page.get_by_text("Minimal DFA")).to_be_visible()
    page.get_by_role("button", name="Make it the current automaton").click()
    expect(page.get_by_text("Current: Minimal DFA")).to_be_visible()
    go_to(page, "Step")
    expect(page.locator(".stage .node")).to_have_count(8)
