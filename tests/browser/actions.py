"""What a user does on the Step and Automaton pages."""

from pathlib import Path

from playwright.sync_api import expect


def open_app(page, address="/"):
    page.goto(address)
    expect(page.get_by_role("status")).to_contain_text("Step")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect_status(page, text):
    expect(page.get_by_role("status")).to_have_text(text)


def type_word(page, word):
    page.get_by_role("textbox", name="Word", exact=True).fill(word)
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text(f"Step 0 of {len(word)} ")


def active_nodes(page):
    return page.locator(".stage .node.on text").all_text_contents()


def heatmap_point(page, state, step):
    """Where on the screen a cell is, from the grid that the heatmap last drew."""
    return page.locator(".stepper").evaluate(
        """(root, [state, step]) => {
            const { grid, steps, canvas } = root.parentNode.mounted.heatmap;
            const { x, y } = canvas.getBoundingClientRect();
            const across = grid.left + (step - steps[0] + 0.15) * grid.width;
            return [x + across, y + grid.top + (state + 0.5) * grid.height];
        }""",
        [state, step],
    )


def lit_cells(page, step, states):
    """The rows of one heatmap column that are painted blue, read from the pixels."""
    return [
        state
        for state in range(states)
        if page.locator(".heatmap canvas").evaluate(
            """(canvas, [x, y]) => {
                const box = canvas.getBoundingClientRect();
                const [red, , blue] = canvas.getContext("2d").getImageData(x - box.x, y - box.y, 1, 1).data;
                return blue - red > 60;
            }""",
            heatmap_point(page, state, step),
        )
    ]


def download(page, kind):
    if not page.get_by_role("button", name="Save the file").is_visible():
        page.get_by_role("button", name="Download").first.click()
    page.get_by_text(f"({kind})").click()
    expect(page.locator(f".st-key-save-{kind[1:]}")).to_be_visible()
    with page.expect_download() as started:
        page.get_by_role("button", name="Save the file").click()
    assert started.value.suggested_filename.endswith(kind)
    return Path(started.value.path()).read_bytes()


def upload(page, name, data):
    page.get_by_role("button", name="Upload").first.click()
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})


def state(page, name):
    return page.locator(".editor .node").filter(has=page.locator("text").get_by_text(name, exact=True))


def centre(page, name):
    box = None
    while not box:  # None when the state is redrawn between finding and measuring it
        box = state(page, name).locator(".body").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, box["width"] / 2


def drag(page, *points):
    page.mouse.move(*points[0])
    page.mouse.down()
    for point in points[1:]:
        page.mouse.move(*point, steps=2)
    page.mouse.up()


def draw_move(page, source, target, label):
    x, y, radius = centre(page, source)
    drag(page, (x, y - radius), (x, y - 70), centre(page, target)[:2])
    page.keyboard.type(label)
    page.keyboard.press("Enter")


def start_blank(page):
    open_app(page, "/automaton")
    page.get_by_role("button", name="New").click()
    expect(page.locator(".editor .node")).to_have_count(0)
