"""`nfa-relu reproduce paper`."""

from nfa_relu.commands.options import AsJson, Device, Seed, print_json, with_progress
from nfa_relu.experiments.paper_table import LEGEND, table


def command(seed: Seed = 0, device: Device = None, as_json: AsJson = False) -> None:
    """Run the paper's six experiments in both settings.

    The results stand beside the paper's own.

    \b
    Examples:
      nfa-relu reproduce paper --json
    """
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from nfa_relu.experiments.paper import reproduce

    rows = list(with_progress(reproduce(seed, device), lambda row: f"Section {row.section}"))
    if as_json:
        print_json([row.as_json() for row in rows])
        return
    lines = table(rows)
    grid = Table(*lines[0], box=None, pad_edge=False)
    for line in lines:
        grid.add_row(*map(Text, line.values()))
    console = Console()
    Console(width=console.width if console.is_terminal else 120).print(grid)
    print(f"\n{LEGEND}")
