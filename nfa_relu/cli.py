"""The `nfa-relu` command.

Each module of `commands` holds one function, `command`: `run.py` is `nfa-relu run`, and
`reproduce_paper.py` is `nfa-relu reproduce paper`. They import torch only as they run.
"""

import io
import pkgutil
import sys
from importlib import import_module

import typer

from nfa_relu import commands
from nfa_relu.errors import InputError


def build_app() -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    reproduce = typer.Typer(help="Run the experiments of the paper or the thesis.")
    app.add_typer(reproduce, name="reproduce")
    for _, name, _ in pkgutil.iter_modules(commands.__path__):
        module = import_module(f"{commands.__name__}.{name}")
        if name == "serve":
            app.callback(invoke_without_command=True)(module.command)
        elif hasattr(module, "command"):
            group = reproduce if name.startswith("reproduce_") else app
            group.command(name.removeprefix("reproduce_"))(module.command)
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every pipe can take an ε
    try:
        sys.exit(build_app()(prog_name="nfa-relu", standalone_mode=False) or 0)
    except InputError as error:
        problem = str(error)
    except typer.TyperException as error:
        problem = f"{error.format_message().rstrip('.')}. Add --help to see the usage."
    print(f"nfa-relu: {problem}", file=sys.stderr)
    sys.exit(2)
