"""A lecture on a 1280×720 projector, driven by a clicker."""

from playwright.sync_api import expect

from nfa_relu import example
from nfa_relu.formats import read
from tests.browser import actions as do
from tests.browser.driver import go_to


def test_the_first_screen_needs_no_scrolling(page):
    do.open_app(page)
    for part in (".stage .diagram", ".heatmap canvas", ".tape", ".verdict", "[role=status]", ".tools"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    expect(page.locator(".device")).to_contain_text("Network on: ")


def test_draw_undo_refresh_then_step_with_the_clicker(page):
    do.start_blank(page)
    for x in (150, 320, 490, 660):
        page.mouse.dblclick(x, 400)
    for move in ("q0 q0 a,b", "q0 q1 a", "q1 q2 a,b", "q2 q3 a, b", "q3 q0 b"):
        do.draw_move(page, *move.split(" ", 2))
    page.keyboard.press("Control+z")
    page.mouse.click(*do.centre(page, "q3")[:2])
    do.press(page, "Accepting")
    page.reload()
    expect(page.locator(".editor .arrow")).to_have_count(4)
    expect(page.locator(".editor .ring")).to_have_count(1)
    do.type_word(page, "aab")
    expect(page.locator(".verdict")).to_have_text("✓ Accepted")
    assert read(do.download(page, ".json"), "drawn.json").nfa == example("third-from-end")
    page.keyboard.press("Escape")

    go_to(page, "Step")
    do.press(page, "Hide later steps")
    expect(page.locator(".verdict")).to_have_text("Accepted or rejected?")
    places = [node.bounding_box() for node in page.locator(".stage .node .halo").all()]
    assert do.lit_cells(page, 3, 4) == []
    for _ in range(3):
        page.keyboard.press("PageDown")
    do.expect_status(page, "Step 3 of 3 {q0, q2, q3}")
    assert do.active_nodes(page) == ["q0", "q2", "q3"]
    assert do.lit_cells(page, 3, 4) == [0, 2, 3]
    expect(page.locator(".verdict")).to_have_text("✓ Accepted")
    page.keyboard.press("PageUp")
    do.expect_status(page, "Step 2 of 3 {q0, q1, q2}")
    assert [node.bounding_box() for node in page.locator(".stage .node .halo").all()] == places


def test_a_cell_shows_its_sum_and_the_subsets_follow(page):
    do.open_app(page, "/?example=third-from-end&word=aab")
    page.mouse.click(*do.heatmap_point(page, 3, 3))
    expect(page.locator(".arithmetic")).to_contain_text("q3 on b: 0·1q0 + 0·1q1 + 1·1q2 + 0·0q3 = 1")
    expect(page.locator(".arithmetic")).to_be_in_viewport(ratio=1)
    page.mouse.move(5, 5)
    expect(page.locator(".matrix tr.marked td")).to_have_text(["0", "0", "1", "0", "1"])
    expect(page.locator(".stage .arrow.marked")).to_have_count(1)

    do.press(page, "Subset DFA")
    expect(page.locator(".subsets .node")).to_have_count(8)
    expect(page.locator(".subsets tr.on")).to_contain_text("{q0, q2, q3}")
    page.keyboard.press("PageUp")
    expect(page.locator(".subsets .node.on text")).to_have_text("1110")


def test_the_closure_round_by_round(page):
    do.open_app(page, "/?example=a-b-c&word=b")
    do.press(page, "Closure by rounds")
    for text in (
        "Step 0 of 1 {q0} · before the closure",
        "Step 0 of 1 {q0, q1} · closure round 1 of 2",
        "Step 0 of 1 {q0, q1, q2} · closure round 2 of 2",
        "Step 1 of 1 {q1} · before the closure",
    ):
        do.expect_status(page, text)
        page.keyboard.press("PageDown")
    for word, verdict in (("", "✓ Accepted"), ("cb", "✗ Rejected"), ("ccccc", "✓ Accepted")):
        do.type_word(page, word)
        expect(page.locator(".verdict")).to_have_text(verdict)


def test_the_clicker_works_after_choosing_an_example_and_the_score_waits_for_the_closure(page):
    do.open_app(page, "/?show=rounds,weights")
    page.get_by_role("combobox", name="Example").fill("with ε-moves")
    page.get_by_role("option").first.click()
    do.expect_status(page, "Step 0 of 4 {q0} · before the closure")
    page.keyboard.press("PageDown")
    do.expect_status(page, "Step 0 of 4 {q0, q1} · closure round 1 of 2")
    do.type_word(page, "")
    expect(page.locator(".arithmetic")).not_to_contain_text("f·s")
    page.keyboard.press("PageDown")
    page.keyboard.press("PageDown")
    expect(page.locator(".arithmetic")).to_contain_text("f·s = 1")


def test_path_counts(page):
    do.open_app(page, "/?example=many-paths&word=aaa")
    do.press(page, "Path counts")
    expect(page.locator(".heatmap .caption")).to_contain_text("Paths")
    page.mouse.move(*do.heatmap_point(page, 1, 3))
    expect(page.locator(".heatmap .caption")).to_have_text("q1 at step 3: 3 paths")


def test_why_and_a_weight_set_to_zero(page):
    do.open_app(page, "/?example=third-from-end&word=aab")
    do.press(page, "Why?")
    expect(page.locator(".why .chip")).to_have_text(["q0", "q1", "q2", "q3"])
    do.type_word(page, "ab")
    expect(page.locator(".why")).to_contain_text("Every path ends in {q0, q2}")

    do.press(page, "Weights")
    place = page.locator(".matrix").bounding_box()
    do.press(page, "Weight from q1 to q2 on a")
    expect(page.locator(".weights")).to_contain_text("Shortest word that changes: aaa, now rejected.")
    assert page.locator(".matrix").bounding_box()["y"] == place["y"], "the matrix moved under the pointer"
    do.press(page, "Replay it")
    expect(page.locator(".verdict")).to_contain_text("✗ Rejected by the changed network")
    page.keyboard.press("End")
    expect(page.locator(".agreement")).to_contain_text("differ")
    do.press(page, "Restore the weights")
    expect(page.locator(".verdict")).to_have_text("✓ Accepted")
    do.press(page, "E")
    do.press(page, "Weight from q1 to q1 on ε")
    expect(page.locator(".weights")).to_contain_text("Same language.")
    do.press(page, "Weights")
    expect(page.locator(".notice")).to_contain_text("Same language.")


def test_exports_and_a_link_to_this_step(page, new_page, tmp_path):
    do.open_app(page, "/?regex=(a|b)*abb&word=babb")
    page.keyboard.press("ArrowRight")
    do.press(page, "Path counts")
    do.press(page, "Link")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("button", name="Copy")).to_be_enabled()
    student = new_page()
    student.goto(page.get_by_label("Link to this step").input_value())
    do.expect_status(student, "Step 2 of 4 {q0, q1}")
    expect(student.locator(".heatmap .caption")).to_contain_text("Paths")

    assert b"<svg" in do.download(page, ".svg")
    assert b"tikzpicture" in do.download(page, ".tex")
    (tmp_path / "run.html").write_bytes(do.download(page, ".html"))
    student.context.set_offline(True)
    do.open_app(student, (tmp_path / "run.html").as_uri())
    student.keyboard.press("End")
    do.expect_status(student, "Step 4 of 4 {q0, q3}")
    assert do.lit_cells(student, 4, 4) == [0, 3]
