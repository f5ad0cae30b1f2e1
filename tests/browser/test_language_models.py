import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from nfa_relu.weighted import WFA, load_model
from nfa_relu.weighted.examples import weighted_example
from nfa_relu.weighted.files import to_json
from nfa_relu.weighted.numbers import show_number
from tests.browser.driver import go_to
from tests.browser.grids import edit_cell


@pytest.fixture
def models(page):
    page.goto("/language_models")
    expect(page.get_by_text("Probability 0.00782")).to_be_visible()
    return page


def section(page, name):
    page.get_by_text(name, exact=True).first.click()


def upload(page, name, data):
    page.locator("input[type=file]").last.set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": data}
    )


def test_a_machine_is_drawn_and_stepped(models):
    expect(models.get_by_text("w: 0.5 · c: 0.1")).to_be_visible()
    models.get_by_label("Word", exact=True).fill("wc")
    expect(models.get_by_text("Probability 0.032")).to_be_visible()
    models.get_by_label("Word", exact=True).fill("c" * 1_200)
    expect(models.get_by_text("as shares of each step's largest")).to_be_visible()
    weight = show_number(weighted_example("weather").weight("c" * 1_200))
    expect(models.get_by_text(f"Probability {weight}")).to_be_visible()


def test_unfinished_edits_are_named_and_kept(models):
    edit_cell(models.get_by_test_id("stDataFrame").first, 0, 3, "1/4")
    fault = models.get_by_text("state 'sun' sum to 0.75, not 1")
    expect(fault).to_be_visible()
    go_to(models, "Step")
    expect(fault).to_be_hidden()
    go_to(models, "Language models")
    expect(fault).to_be_visible()
    models.reload()
    expect(fault).to_be_visible()
    section(models, "WFA")
    expect(models.get_by_text("w: 0.25 · c: 0.1")).to_be_visible()
    with models.expect_download() as download:
        models.get_by_role("button", name="Download", exact=True).click()
    assert load_model(download.value.path()).weight("w") == pytest.approx(0.07)
    models.get_by_role("button", name="Open").click()
    models.get_by_role("button", name="Make a PFA of").click()
    expect(models.get_by_text("Probability 0.037037")).to_be_visible()
    models.get_by_role("button", name="Previous machine").click()
    expect(models.get_by_text("w: 0.25 · c: 0.1")).to_be_visible()


def test_an_uploaded_machine_stays_text_and_a_bad_one_changes_nothing(models):
    name = "![x](https://example.org/x)"
    document = json.loads(to_json(WFA([name], "*", [(name, "*", name, -2)], {name: 1}, {name: 3})))
    models.get_by_role("button", name="Open").click()
    upload(models, "bad.json", json.dumps(document | {"kind": "PFA"}).encode())
    expect(models.get_by_text(f"{name[:8]}").filter(has_text="negative")).to_be_visible()
    expect(models.get_by_text("Probability 0.00782")).to_be_visible()
    upload(models, "*good*.json", json.dumps(document).encode())
    expect(models.get_by_text("*good*.json", exact=True)).to_be_visible()
    expect(models.get_by_text("*: -2")).to_be_visible()


def test_a_network_is_trained_on_a_file_and_measured(models):
    section(models, "Train a network")
    section(models, "A file of words")
    upload(models, "words.txt", b"My own words\n" + b"wc\n" * 3 + b"c\n")
    expect(models.get_by_text("was taken for a title")).to_be_visible()
    models.get_by_role("button", name="Train", exact=True).click()
    expect(models.get_by_text("Loss, in nats a symbol")).to_be_visible()
    expect(models.get_by_text("Training ended")).to_be_visible(timeout=60_000)
    models.reload()
    with models.expect_download() as download:
        models.get_by_role("button", name="Download the network").click()
    download.value.save_as(saved := Path(f"{download.value.path()}.safetensors"))
    assert load_model(saved).weights(["wc"]).item() == pytest.approx(0.75, abs=0.02)
    models.get_by_role("button", name="Measure its distance").click()
    expect(models.get_by_text("The distance is 0.7")).to_be_visible()
    expect(models.get_by_text("The word wc gets 0.032 from the first")).to_be_visible()


def test_two_examples_are_measured_and_formulas_are_solved(models):
    section(models, "Distance")
    models.get_by_role("button", name="Measure", exact=True).click()
    expect(models.get_by_text("The distance is 207/16000")).to_be_visible()
    section(models, "3-SAT")
    models.get_by_role("button", name="Solve by distance").click()
    expect(models.get_by_text("Satisfiable: this assignment satisfies 2 of 2")).to_be_visible()
    models.get_by_role("button", name="Upload").click()
    upload(models, "f.cnf", b"p cnf 2 3\n1 0\n-1 0\n2 0\n")
    expect(models.get_by_text("3 clauses over 2 variables")).to_be_visible()
    models.get_by_role("button", name="Solve by distance").click()
    expect(models.get_by_text("Not satisfiable: this assignment satisfies 2 of 3")).to_be_visible()
    expect(models.get_by_text("The distance is 3/64")).to_be_visible()
    models.get_by_role("tab", name="The two-neuron network").click()
    expect(models.get_by_text("3/8 each for 0 and 1")).to_be_visible()
