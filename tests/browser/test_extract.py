import copy

import torch
from playwright.sync_api import expect

from nfa_relu import compare, example, load
from tests.extraction.networks import trained


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def traces(page, title):
    """Waits for the plot's traces to have these names."""
    plot = page.get_by_role("img", name=title)
    return expect(plot.locator(".legendtext"))


def test_the_lectures_gru_on_tomita_3(page, tmp_path):
    page.goto("/extract")
    page.get_by_role("button", name="Train and extract").click()
    expect(page.get_by_text("L* gives 5 states, exactly the target")).to_be_visible(timeout=60_000)
    traces(page, "Hidden state").to_have_text(["q0 ✓", "q1 ✓", "q2 ✗", "q3 ✓", "q4 ✗"])

    page.get_by_role("slider", name="Clusters").press("Home")
    traces(page, "Hidden state").to_have_text(["c0", "c1"])
    expect(page.get_by_text("not the target")).to_be_visible()
    page.get_by_label("A word's path").fill("0110")
    page.keyboard.press("Enter")
    traces(page, "Hidden state").to_have_text(["c0", "c1", "the word"])
    page.get_by_role("slider", name="Epoch").press("Home")
    expect(page.get_by_text("Before training")).to_be_visible()

    open_tab(page, "step by step")
    expect(page.get_by_text("The network rejects 10 and this hypothesis does not")).to_be_visible()

    open_tab(page, "Three methods")
    expect(page.locator(".st-key-extract-kmeans")).to_contain_text("Is it the target? No. It wrongly")
    lstar = page.locator(".st-key-extract-lstar")
    expect(lstar).to_contain_text("A sample is no proof")
    with page.expect_download() as download:
        lstar.get_by_role("button", name="DFA").click()
    download.value.save_as(tmp_path / "dfa.json")
    assert compare(load(tmp_path / "dfa.json"), example("tomita3")).verdict == "equal"

    open_tab(page, "Under a language model")
    page.get_by_role("button", name="Run the learners").click()
    expect(page.get_by_text("Is its error within the tolerance? Yes")).to_be_visible()
    traces(page, "Error under").to_have_text(
        ["Sampling", "Most probable words", "Plain L*", "Unseen mass (a bound)"]
    )

    open_tab(page, "Three methods")
    lstar.get_by_role("button", name="Open in the stepper").click()
    expect(page.get_by_role("status").filter(has_text="Step 0 of 4")).to_be_visible()


def test_an_opened_network_shows_its_own_mistakes_and_survives_a_refresh(page):
    network = copy.deepcopy(trained("tomita4"))
    with torch.no_grad():
        network.head_bias += 1000  # now it accepts everything

    def upload(data):
        file = {"name": "rnn.safetensors", "mimeType": "application/octet-stream", "buffer": data}
        page.locator("input[type=file]").set_input_files(file)
        page.get_by_role("button", name="Extract from it").click()

    page.goto("/extract")
    page.get_by_role("button", name="Open a network").click()
    upload(b"not weights")
    expect(page.get_by_text("This is not a safetensors file")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Open a network").click()
    upload(network.to_bytes())
    expect(page.get_by_text("The network itself is wrong on 000")).to_be_visible(timeout=60_000)

    page.reload()
    open_tab(page, "Three methods")
    page.get_by_role("button", name="accepts 000", exact=True).click()
    expect(page.get_by_text("The trained network wrongly accepts the word")).to_be_visible()
    expect(page.get_by_role("status").filter(has_text="Step 0 of 3")).to_be_visible()
