from playwright.sync_api import expect


def press_learn(page):
    page.get_by_test_id("stMain").get_by_role("button", name="Learn").click()


def test_learn_from_two_lists_and_open_the_result(page):
    page.goto("/learn")
    press_learn(page)
    expect(page.get_by_text("Finished.")).to_be_visible()
    expect(page.get_by_text("4 states and 7 transitions")).to_be_visible()
    expect(page.get_by_text("Held-out accuracy: 100.00%")).to_be_visible()

    page.get_by_label("Rejected").fill("b\naaa")
    page.get_by_label("Rejected").blur()
    press_learn(page)
    expect(page.get_by_text("'aaa' is both accepted and rejected")).to_be_visible()
    page.get_by_role("button", name="Open in the stepper").click()
    expect(page.get_by_role("status").filter(has_text="Step 0 of")).to_be_visible()


def test_learn_from_an_uploaded_table(page):
    page.goto("/learn")
    page.get_by_text("A table").click()
    table = b"word\tlabel\n10c gum\t1\ngum\t0\n"
    page.locator("input[type=file]").set_input_files(
        {"name": "w.tsv", "mimeType": "text/plain", "buffer": table}
    )
    expect(page.get_by_text("w.tsv")).to_be_visible()
    page.wait_for_load_state("networkidle")
    press_learn(page)
    expect(page.get_by_text("It fits all 2 distinct words")).to_be_visible()


def test_typed_words_outlive_a_refresh(page):
    page.goto("/learn")
    page.get_by_label("Accepted").fill("xyz")
    page.keyboard.press("Tab")
    page.wait_for_function("sessionStorage['nfa-relu.workspace'].includes('xyz')")
    page.reload()
    expect(page.get_by_label("Accepted")).to_have_value("xyz")
