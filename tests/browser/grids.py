"""Streamlit's tables. They are canvases, so each action waits for the cells kept for screen readers."""

from playwright.sync_api import expect

ROW_HEIGHT = 35


def cell(grid, row, column):
    return grid.locator(f"tr[aria-rowindex='{row + 2}'] td[aria-colindex='{column + 1}']")


def click_row(grid, row):
    """On its first cell. The click waits until the table stands still and nothing covers it."""
    expect(cell(grid, row, 0)).to_be_attached()
    grid.click(position={"x": 50, "y": ROW_HEIGHT * (row + 1.5)})


def edit_cell(grid, row, column, text):
    """By keyboard, which the grid hears only once the chosen cell has the focus."""
    page = grid.page
    click_row(grid, row)
    expect(cell(grid, row, 0)).to_be_focused()
    for passed in range(column):
        page.keyboard.press("ArrowRight")
        expect(cell(grid, row, passed + 1)).to_be_focused()
    page.keyboard.press("Enter")
    editor = page.locator(".gdg-input")
    editor.fill(text)
    editor.press("Enter")
    expect(cell(grid, row, column)).to_have_text(text)
