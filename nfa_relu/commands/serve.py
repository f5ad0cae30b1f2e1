"""`nfa-relu` with no subcommand: the app."""

import typer


def command(context: typer.Context) -> None:
    """Finite automata as ReLU networks. With no command, opens the app."""
