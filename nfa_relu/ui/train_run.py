"""Training runs side by side, live or at any earlier epoch."""

from collections.abc import Callable, Sequence

import streamlit as st

from nfa_relu.automata.nfa import NFA
from nfa_relu.training.history import Epoch, edge_weights, history_csv, layers, read_off, verdict_text
from nfa_relu.training.settings import Settings
from nfa_relu.ui.diagram import show_diagram
from nfa_relu.ui.jobs import Job
from nfa_relu.ui.messages import plain
from nfa_relu.ui.plots import live_plot
from nfa_relu.ui.session import open_in_stepper
from nfa_relu.ui.train_form import MODES
from nfa_relu.views.figures import COLOURS
from nfa_relu.views.training import backdrop, curves, symbols_per_heatmap, weight_heatmap

_CURVES_HEIGHT = 130
_VERDICT_STYLE = {
    "equal": ":green[:material/check_circle: **{}**]",
    "different": ":red[:material/cancel: **{}**]",
    "undecided": ":orange[:material/help: **{}**]",
}


def show_introduction(nfa: NFA, title: str) -> None:
    st.subheader(f"Can gradient descent find “{plain(title)}” again?", anchor=False)
    st.markdown(
        "Each edge is a weight, and a **mask** says which weights may be positive. Among **decoys**, "
        "training has to tell the true edges from false ones. With **no mask**, any edge can grow. After "
        "each epoch the automaton is read off the weights, and compared exactly with this one."
    )
    show_diagram("train-target-diagram", nfa, height=220)
    # Empty axes also load the plotting library, so that the first point does not wait for it.
    live_plot("train-empty-curves", curves({}, Settings.epochs), _CURVES_HEIGHT)
    if st.button("Or learn an automaton from your own words", icon=":material/school:", type="tertiary"):
        st.switch_page("pages/learn.py")


def show_runs(job: Job) -> None:
    nfa, runs, _ = job.args
    records = job.records[:]
    histories = dict(
        zip((MODES[run.mask, run.start] for run in runs), zip(*records, strict=True), strict=True)
    )
    still = not job.active or job.paused_at is not None
    with st.container(gap=None):
        shown = _choose_epoch(job, len(records) - 1, runs[0].epochs, still)
        live_plot("train-curves", curves(histories, runs[0].epochs, shown), _CURVES_HEIGHT)
    for side, (column, history) in enumerate(zip(st.columns(len(runs)), histories.values(), strict=True)):
        with column, st.container(border=True, gap="xsmall", key=f"train-run-{side}"):
            _show_run(side, nfa, runs[side], history, shown, still)


def _choose_epoch(job: Job, latest: int, epochs: int, still: bool) -> int:
    """A bar follows the run; once that stands still, a slider takes its place."""
    with st.container(horizontal=True, vertical_alignment="center", height=56, border=False):
        st.markdown("Epoch" if still and latest else f"Epoch {latest} of {epochs}", width="content")
        if still and latest:
            key = f"train-epoch-{id(job)}-{latest}"
            return st.slider("Epoch", 0, latest, latest, key=key, label_visibility="collapsed")
        st.progress(latest / epochs)
    return latest


def _show_run(side: int, nfa: NFA, run: Settings, history: Sequence[Epoch], shown: int, still: bool) -> None:
    epoch, name = history[shown], MODES[run.mask, run.start]
    restarts = f" · restarts when stuck: {epoch.restarts}" if epoch.restarts else ""
    line = f'<b style="color:{COLOURS[side]}">{("━━", "╍╍")[side]}</b>'
    edges = f"stray edges (in red): {epoch.stray_edges}, lost: {epoch.lost_edges}"
    st.html(f"{line} <b>{name}</b> · {edges}{restarts}")
    st.markdown(_VERDICT_STYLE[epoch.comparison.verdict].format(plain(verdict_text(nfa, epoch.comparison))))
    st.markdown(
        f"Held out: soft network **{epoch.soft_accuracy:.1%}** · read-off automaton "
        f"**{epoch.automaton_accuracy:.1%}** · constant answer {epoch.constant_accuracy:.1%}"
    )
    everything = backdrop(nfa, history[0], run.mask != "none")
    weights = edge_weights(nfa, epoch.weights)
    stray = weights.keys() - nfa.transitions
    show_diagram(f"train-diagram-{side}", everything or nfa, weights, height=180, stray=stray)
    if everything is None:
        st.caption("The diagram has the true edges only; the stray ones are in the heatmap.")
    _show_heatmap(side, nfa, epoch)
    with st.container(horizontal=True):
        if still:
            _show_actions(side, nfa, name, history, epoch)


def _show_heatmap(side: int, nfa: NFA, epoch: Epoch) -> None:
    symbols = layers(nfa)
    pages, first = range(0, len(symbols), symbols_per_heatmap(nfa)), 0
    if len(pages) > 1:
        first = st.selectbox(
            "Weights from symbol", pages, format_func=lambda n: symbols[n] or "ε", key=f"train-layer-{side}"
        )
    height = min(300, 70 + 20 * len(nfa.states))
    live_plot(f"train-weights-{side}", weight_heatmap(nfa, epoch.weights, first), height)
    st.caption(
        "Green on true edges, red on stray ones. Every positive weight is an edge; faint ones are dashed."
    )


def _show_actions(side: int, nfa: NFA, name: str, history: Sequence[Epoch], epoch: Epoch) -> None:
    word = epoch.comparison.counterexample
    label = "Open in the stepper" if word is None else "Replay the counterexample"
    if st.button(label, key=f"train-open-{side}", icon=":material/step:"):
        open_in_stepper(read_off(nfa, epoch.weights), f"{name}, epoch {epoch.epoch}", word)

    def weights() -> bytes:
        from nfa_relu.training.masked import weights_file

        return weights_file(nfa, epoch)

    files: dict[str, tuple[Callable[[], str | bytes], str]] = {
        "Weights": (weights, "weights.safetensors"),
        "History": (lambda: history_csv(history), "history.csv"),
    }
    for title, (make, file_name) in files.items():
        key = f"train-{title}-{side}"
        st.download_button(title, make, file_name, key=key, on_click="ignore", icon=":material/download:")
