"""`nfa-relu reproduce thesis`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from nfa_relu.commands.options import AsJson, Device, Seed, print_json, with_progress
from nfa_relu.extraction.settings import CELLS, LABELS, check_choice, share

FULL_RESULTS = Path("thesis-runs.jsonl")


def command(
    full: Annotated[
        bool, typer.Option("--full", help="Every size, sampling strategy and k; takes hours.")
    ] = False,
    results: Annotated[
        Path | None,
        typer.Option(help=f"Save each run here and skip those already saved. With --full: {FULL_RESULTS}."),
    ] = None,
    language: Annotated[
        list[str] | None, typer.Option(help="Only this of tomita1 to tomita7; repeatable.")
    ] = None,
    cell: Annotated[
        list[str] | None, typer.Option(help=f"Only this of {', '.join(CELLS)}; repeatable.")
    ] = None,
    units: Annotated[list[int] | None, typer.Option(help="Only this size; repeatable.")] = None,
    labels: Annotated[str, typer.Option(help="prefixes, or words for whole words only.")] = "prefixes",
    seed: Seed = 0,
    device: Device = None,
    as_json: AsJson = False,
) -> None:
    """Train RNNs on the Tomita languages, and extract by every method.

    The results stand beside the thesis's own.

    \b
    Examples:
      nfa-relu reproduce thesis                  the quick grid, under five minutes
      nfa-relu reproduce thesis --cell gru --language tomita3
      nfa-relu reproduce thesis --full           stop it at any time; run it again to go on
    """
    import torch

    from nfa_relu.experiments.thesis import FULL, QUICK, TOMITA, run_grid
    from nfa_relu.experiments.thesis_log import RunLog
    from nfa_relu.experiments.thesis_report import report
    from nfa_relu.network.device import choose_device

    torch.set_num_threads(1)  # the matrices are small, and more threads only wait for each other
    check_choice(labels, LABELS, "kind of label")
    for name in language or ():
        check_choice(name, TOMITA, "Tomita language")
    chosen: dict[str, Any] = {"languages": language, "cells": cell, "sizes": units}
    narrowed: dict[str, Any] = {key: list(dict.fromkeys(values)) for key, values in chosen.items() if values}
    grid = replace(FULL if full else QUICK, labels=labels, first_seed=seed, **narrowed)
    total, where = len(grid.setups()), choose_device(device)
    path = results or (FULL_RESULTS if full else None)
    log = RunLog(path) if path else None
    runs: list[dict[str, Any]] = []
    for run, is_new in with_progress(
        run_grid(grid, log.runs if log else (), where), lambda _: f"{len(runs) + 1} of {total} networks done"
    ):
        runs.append(run)
        if log and is_new:
            log.add(run)
    if as_json:
        print_json(report(runs) | {"runs": runs})
    else:
        _print_report(report(runs))


def _print_report(found: dict[str, Any]) -> None:
    print(f"{found['counted']} of {found['networks']} networks count (over 99% in training, 85% in test).")
    names = [row["method"] for row in found["methods"]]
    _print_table(
        "Agreement is with the network, sampled on longer words. Success is exactly the target.",
        ["Method", "Agreement", "Constant answer", "Success", "Median states", "Seconds", "Cut short"],
        [
            [row["method"], share(row["agreement"]), share(row["constant_agreement"]), share(row["success"]),
             f"{row['median_states']:g}", f"{row['seconds']:.3f}", share(row["cut_short"])]
            for row in found["methods"]
        ],
    )  # fmt: skip
    for key, rows in found["by"].items():
        if len(rows) > 1:
            _print_table(
                f"Success by {key}",
                [key.capitalize(), "Count", *names],
                [
                    [str(row[key]), f"{row['counted']}/{row['networks']}",
                     *(f"{row['methods'][name]['success']:.0%}" if row["counted"] else "–" for name in names)]
                    for row in rows
                ],
            )  # fmt: skip
    _print_table(
        "Spectral norm against success, over all methods: the networks below and above the median norm",
        ["Cell", "Units", "Lower norm", "Success", "Upper norm", "Success"],
        [
            [row["cell"], str(row["units"]), *_half(row, "lower"), *_half(row, "upper")]
            for row in found["spectral_norm"]["families"]
        ],
    )
    print("", *found["findings"], sep="\n")


def _half(row: dict[str, Any], name: str) -> list[str]:
    norm, success = row[f"{name}_norm"], row[f"{name}_success"]
    return ["–", "–"] if norm is None else [f"{norm:.2f}", f"{success:.0%}"]


def _print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table, console = Table(*header, box=None, pad_edge=False), Console()
    for row in rows:
        table.add_row(*row)
    print(f"\n{title}")
    Console(width=console.width if console.is_terminal else 130).print(table)
