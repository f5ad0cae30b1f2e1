"""The thesis's tables, and its two claims set against the runs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean, median
from typing import Any

import numpy as np
from scipy.stats import pearsonr, rankdata

from nfa_relu.experiments.thesis import Run

Row = dict[str, Any]

SIGNIFICANCE = 0.05

_GROUPS: dict[str, Callable[[Run], Any]] = {
    "language": lambda run: run["setup"]["language"],
    "cell": lambda run: run["setup"]["training"]["cell"],
    "units": lambda run: run["setup"]["training"]["units"],
    "sampling": lambda run: run["setup"]["training"]["sampling"],
}


def report(runs: Sequence[Run]) -> dict[str, Any]:
    """Only networks that count (over 99% on training words, over 85% on test words) are extracted from."""
    counted = [run for run in runs if run["counts"]]
    names = counted[0]["setup"]["methods"] if counted else []
    methods = [{"method": name, **_measures([run["extractions"][name] for run in counted])} for name in names]
    groups = {
        key: [_group_row(key, value, members, names) for value, members in _grouped(runs, key).items()]
        for key in _GROUPS
    }
    norms = _spectral_norms(counted)
    return {
        "networks": len(runs),
        "counted": len(counted),
        "methods": methods,
        "by": groups,
        "spectral_norm": norms,
        "findings": [_ranking(methods), _conjecture(norms)] if counted else ["No network passed the bar."],
    }


def _grouped(runs: Sequence[Run], key: str) -> dict[Any, list[Run]]:
    groups = defaultdict(list)
    for run in runs:
        groups[_GROUPS[key](run)].append(run)
    return groups


def _measures(results: list[Row]) -> Row:
    return {
        "agreement": fmean(result["agreement"] for result in results),
        "constant_agreement": fmean(result["constant_agreement"] for result in results),
        "success": fmean(result["verdict"] == "equal" for result in results),
        "median_states": median(result["states"] for result in results),
        "seconds": fmean(result["seconds"] for result in results),
        "cut_short": fmean(result["cut_short"] is not None for result in results),
    }


def _group_row(key: str, value: object, runs: list[Run], names: list[str]) -> Row:
    counted = [run for run in runs if run["counts"]]
    methods = {name: _measures([run["extractions"][name] for run in counted]) for name in names if counted}
    return {key: value, "networks": len(runs), "counted": len(counted), "methods": methods}


def _success(run: Run) -> float:
    """The share of methods that gave exactly the target."""
    return fmean(result["verdict"] == "equal" for result in run["extractions"].values())


def _spectral_norms(runs: list[Run]) -> Row:
    """Norms are ranked within a cell and size, since both set their scale."""
    families = defaultdict(list)
    for run in runs:
        families[_GROUPS["cell"](run), _GROUPS["units"](run)].append(run)
    ranks: list[float] = []
    excess: list[float] = []
    rows = []
    for (cell, units), members in families.items():
        norms, success = np.array([(run["spectral_norm"], _success(run)) for run in members]).T
        rank = rankdata(norms) / (len(members) + 1) - 0.5
        ranks += rank.tolist()
        excess += (success - success.mean()).tolist()
        row = {"cell": cell, "units": units}
        for name, half in (("lower", rank < 0), ("upper", rank > 0)):
            row[f"{name}_norm"] = float(norms[half].mean()) if half.any() else None
            row[f"{name}_success"] = float(success[half].mean()) if half.any() else None
        rows.append(row)
    if len(ranks) < 3 or np.ptp(ranks) == 0 or np.ptp(excess) < 1e-9:
        return {"families": rows, "correlation": None, "p": None}
    correlation, p = pearsonr(ranks, excess)
    return {"families": rows, "correlation": float(correlation), "p": float(p)}


def _ranking(methods: list[Row]) -> str:
    best, worst = (pick(row["success"] for row in methods) for pick in (max, min))
    claim = "The thesis finds L* best and quantisation worst."
    if best == worst:
        return f"{claim} Here every method gave the target in {best:.0%} of runs."
    top, bottom = (
        " and ".join(row["method"] for row in methods if row["success"] == rate) for rate in (best, worst)
    )
    verdict = "These runs agree" if (top, bottom) == ("L*", "quantisation") else "These runs differ"
    return f"{claim} {verdict}: {top} gave the target most ({best:.0%}), {bottom} least ({worst:.0%})."


def _conjecture(norms: Row) -> str:
    claim = "The thesis conjectures that networks of small spectral norm are the ones that extract well."
    if (correlation := norms["correlation"]) is None:
        return f"{claim} These runs vary too little to test that."
    if norms["p"] >= SIGNIFICANCE:
        verdict = "which shows no link"
    else:
        verdict = (
            "which agrees, though harder languages may cause both"
            if correlation < 0
            else "which points the other way"
        )
    return (
        f"{claim} Within a cell and size, the rank of the norm and success correlate at "
        f"{correlation:+.2f} (p = {norms['p']:.2g}), {verdict}."
    )
