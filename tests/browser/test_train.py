from playwright.sync_api import expect

from nfa_relu import compare, example
from nfa_relu.network.weights import load_weights


def test_train_side_by_side_pause_scrub_refresh_and_replay(page, tmp_path):
    page.goto("/train")
    page.get_by_role("button", name="Start training").click()
    masked, unmasked = page.locator(".st-key-train-run-0"), page.locator(".st-key-train-run-1")
    expect(unmasked).to_contain_text("Different language")
    plot = page.locator(".live-plot").first.element_handle()
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    assert plot.evaluate("node => node.isConnected"), "the plot was mounted again, which blinks"

    page.reload()
    page.get_by_role("button", name="Resume").click()
    expect(page.get_by_text("Finished.")).to_be_visible()
    expect(masked).to_contain_text("Exactly the same language")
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


def test_a_stopped_run_keeps_its_history(page):
    page.goto("/train?example=a-b-c")
    page.get_by_role("button", name="Start training").click()
    expect(page.get_by_text("Held out:").first).to_be_visible()
    page.get_by_role("button", name="Stop", exact=False).last.click()
    expect(page.get_by_text("Stopped.")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="History").first.click()
    assert download.value.path().read_text().startswith("epoch,loss,")


def test_too_large_an_automaton_is_refused_with_the_limit(page):
    page.goto("/train?regex=" + "ab" * 70)
    expect(page.get_by_text("and the limit is 128")).to_be_visible()
