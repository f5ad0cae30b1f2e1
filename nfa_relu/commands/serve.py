"""`nfa-relu` with no subcommand: the app."""

import os
import socket
import sys
from pathlib import Path
from typing import Annotated

import typer

from nfa_relu.commands.options import Device
from nfa_relu.errors import InputError, quote

LOOPBACK = ["127.0.0.1", "localhost"]
EVERY_INTERFACE = "0.0.0.0"


def command(
    context: typer.Context,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="8501, or the next free one.")] = None,
    host: Annotated[
        str, typer.Option(help="This machine's address or name on a network, to open the app to a class.")
    ] = LOOPBACK[0],
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
    device: Device = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version, and exit.")] = False,
) -> None:
    """Finite automata as ReLU networks. With no command, opens the app.

    \b
    Examples:
      nfa-relu
      nfa-relu --host 0.0.0.0 --port 8080 --no-browser
      nfa-relu run machine.jff abb aba
    """
    if version:
        from importlib import metadata

        print(metadata.version("nfa-relu"))
        raise typer.Exit
    if context.invoked_subcommand:
        return
    if device:
        from nfa_relu.network.device import DEVICE_VARIABLE, choose_device

        os.environ[DEVICE_VARIABLE] = str(choose_device(device))
    _check_free(host, port)
    names = [host] if host != EVERY_INTERFACE else _own_addresses()
    options = ["--server.address", host, "--browser.serverAddress", names[0]]
    for name in dict.fromkeys(names + LOOPBACK):
        options += ["--server.allowedHosts", name]
    # Also in config.toml, but the environment or a file in the working folder could override that.
    options += ["--browser.gatherUsageStats", "false", "--server.showEmailPrompt", "false"]
    options += ["--server.port", str(port)] if port else []
    options += ["--server.headless", "true"] if no_browser else []
    if host not in LOOPBACK:
        print(
            f"Anyone on this network who can reach {names[0]} can now use the app. There is no login.",
            file=sys.stderr,
        )
    from streamlit.web import cli

    cli.main(["run", str(_app_file()), *options], prog_name="streamlit")


def _app_file() -> Path:
    """At the top of a checkout, or inside the installed package."""
    package = Path(__file__).parents[1]
    installed = package / "site" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"


def _check_free(host: str, port: int | None) -> None:
    try:
        socket.create_server((host, port or 0)).close()
    except (OSError, TypeError) as error:
        cause = getattr(error, "strerror", None) or "not an address"
        where = quote(host) + (f", port {port}" if port else "")
        raise InputError(f"Cannot listen on {where}: {cause.partition(' (')[0]}.") from None


def _own_addresses() -> list[str]:
    """What visitors may call this machine, the likeliest first."""
    import psutil

    addresses = [
        entry.address
        for entries in psutil.net_if_addrs().values()
        for entry in entries
        if entry.family == socket.AF_INET and not entry.address.startswith("127.")
    ]
    name = socket.gethostname()
    return [*addresses, name, f"{name.removesuffix('.local')}.local"]
