from playwright.sync_api import expect

from nfa_relu import compare, example
from nfa_relu.network.weights import load_weights


def press(page, name):
    page.get_by_test_id("stMain").get_by_role("button", name=name).click()


def test_two_runs_from_one_seed_can_be_scrubbed_saved_and_replayed(page, tmp_path):
    page.goto("/train")
    press(page, "Start training")
    masked, unmasked = page.locator(".st-key-train-run-0"), page.locator(".st-key-train-run-1")
    expect(page.get_by_text("Finished.")).to_be_visible(timeout=60_000)
    expect(masked).to_contain_text("Exactly the same language")
    expect(unmasked).to_contain_text("Different language")
    with page.expect_download() as download:
        masked.get_by_role("button", name="Weights").click()
    download.value.save_as(tmp_path / "w.safetensors")
    assert (
        compare(load_weights(tmp_path / "w.safetensors").to_nfa(), example("ends-with-abb")).verdict
        == "equal"
    )

    page.get_by_role("slider").press("Home")
    expect(unmasked).to_contain_text("Exactly the same language")
    expect(masked).to_contain_text("Different language")
    masked.get_by_role("button", name="Replay the counterexample").click()
    expect(page.get_by_role("status").filter(has_text="Step 0 of")).to_be_visible()


def test_a_run_pauses_outlives_a_refresh_and_keeps_its_history_when_stopped(page):
    page.goto("/train?example=a-b-c")
    press(page, "More")
    page.get_by_label("Epochs").fill("1000")
    page.get_by_label("Epochs").press("Enter")
    press(page, "Start training")
    plot = page.locator(".st-key-train-curves .live-plot").element_handle()
    press(page, "Pause")
    expect(page.get_by_role("slider")).to_be_attached()
    assert plot.evaluate("node => node.isConnected"), "the plot was mounted again, which blinks"

    page.reload()
    press(page, "Resume")
    expect(page.get_by_text("of 1000")).to_be_visible()
    press(page, "Stop")
    expect(page.get_by_text("Stopped.")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="History").first.click()
    assert download.value.path().read_text().startswith("epoch,loss,")


def test_too_large_an_automaton_is_refused_with_the_limit(page):
    page.goto("/train?regex=" + "ab" * 70)
    expect(page.get_by_text("and the limit is 128")).to_be_visible()
