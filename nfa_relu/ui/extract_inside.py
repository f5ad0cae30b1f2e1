"""The Extract page's looks inside the network: its hidden states, and one word beside the exact network."""

import streamlit as st

from nfa_relu.automata.text import read_word, show_word
from nfa_relu.errors import counted
from nfa_relu.extraction.settings import METHODS
from nfa_relu.extraction.tables import Floats
from nfa_relu.ui.extract_run import WORD_KEY, Run, checked_word, cluster_slider, dfa_buttons
from nfa_relu.ui.messages import plain
from nfa_relu.ui.plots import live_plot
from nfa_relu.ui.stepper import show_stepper
from nfa_relu.views import hidden_states as views

_BY_STATE, _BY_CLUSTER = "True state", "Cluster"
_STEPPED_KEY = "extract-stepped"  # the stepper forgets its word when its automaton changes


def show_hidden_states(run: Run) -> None:
    picture, side = st.columns([3, 2], gap="medium")
    last, finished = len(run.frames) - 1, not run.job.active and run.trained is not None
    if last < 0:
        return
    groups, names, at, word = run.scene.true_states, _state_names(run), last, None
    curves = side.container()
    if finished:
        with picture.container():
            plot = st.container()
            colour, clusters, epoch = st.columns([4, 3, 3], vertical_alignment="center")
        if "kmeans" in run.results:
            choice = colour.segmented_control(
                "Colour by",
                [_BY_STATE, _BY_CLUSTER],
                required=True,
                key=_colour_key(),
                persist_state="session",
            )
            with clusters:
                count = cluster_slider(
                    run, on_change=lambda: st.session_state.update({_colour_key(): _BY_CLUSTER})
                )
            with side:
                found = run.result("kmeans", clusters=count)
            if choice == _BY_CLUSTER and found.clusters is not None:
                groups, names = found.clusters, [f"c{number}" for number in range(count)]
        if last:
            at = epoch.slider("Epoch", 0, last, last, key=f"extract-epoch-{id(run.job)}")
        with side:
            label, hint = "A word's path through the trained network", f"such as {_example(run)}"
            text = st.text_input(label, key=WORD_KEY, placeholder=hint, persist_state="session")
            word = checked_word(run, text)
            _show_outcomes(run)
    else:
        plot = picture.container().container()
    frame = run.frames[at]
    figure = views.scatter(frame.points, groups, names, run.scene.prefixes, frame.variance)
    if word and run.trained and at == last:
        views.add_path(figure, run.trained.plane.place(_read(run, word)[0]), word)
    with plot:
        live_plot("extract-states", figure, 400)
    epochs = [frame.epoch for frame in run.frames if frame.epoch]
    with curves:
        if epochs:
            marked = at if at < last else None
            left, right = st.columns([2, 3], gap=None)
            with left:
                live_plot("extract-loss", views.loss_curve(epochs, marked), 190)
            with right:
                live_plot("extract-accuracy", views.accuracy_curves(epochs, marked), 190)
            st.caption(frame.epoch.summary() if frame.epoch else "Before training: the weights are random.")


def _colour_key() -> str:
    st.session_state.setdefault("extract-colour", _BY_STATE)
    return "extract-colour"


def _state_names(run: Run) -> list[str]:
    dfa = run.scene.language.dfa
    if dfa is None:
        return [*(f"{depth} open" for depth in range(run.scene.true_states.max())), "dead"]
    return [f"{state} {'✓' if state in dfa.accepting else '✗'}" for state in dfa.states]


def _show_outcomes(run: Run) -> None:
    lines = []
    for method in run.results:
        found = run.result(method).assessment
        size = len(found.extraction.dfa.states)
        outcome = ":green[exactly the target]" if found.exact else ":red[not the target]"
        lines.append(f"**{plain(METHODS[method])}** gives {counted(size, 'state')}, {outcome}")
    if run.mistakes and run.mistakes.words:
        word = show_word(run.mistakes.words[0].word, run.alphabet)
        lines.append(f"**The network itself** is :red[wrong on] {plain(word)}")
    st.markdown("  \n".join(lines))


def _read(run: Run, word: tuple[str, ...]) -> tuple[Floats, list[bool]]:
    """The network's state and verdict after each prefix."""
    from nfa_relu.extraction.queries import PrefixTree

    tree = PrefixTree(run.network)
    tree.nodes([tuple(map(run.alphabet.index, word))])
    return tree.points(range(len(tree))), tree.accepted


def show_two_networks(run: Run) -> None:
    if not run.results:
        st.caption("This appears once a DFA has been extracted.")
        return
    left, right = st.columns([2, 3], gap="medium")
    method = left.segmented_control(
        "Set it beside the DFA from",
        list(run.results),
        default="lstar",
        format_func=lambda name: plain(METHODS[name]),
        required=True,
        on_change=lambda: st.session_state.update({WORD_KEY: st.session_state.get(_STEPPED_KEY, "")}),
    )
    dfa = run.result(method).assessment.extraction.dfa
    with right:
        heading = st.empty()
        text = show_stepper(
            "extract-stepper", dfa, st.session_state.get(WORD_KEY) or _example(run), height=250
        )
        st.session_state[_STEPPED_KEY] = text or show_word((), run.alphabet)
        dfa_buttons("extract-word", dfa, METHODS[method], text)
    with left:
        if (word := checked_word(run, text)) is None:
            return
        states, verdicts = _read(run, word)
        table = run.scene.language.table(len(word))
        truth = bool(table.verdicts_after(tuple(map(run.alphabet.index, word)))[0])
        st.markdown(f"**The trained network** {_verdict(verdicts[-1], truth)} the word.")
        live_plot("extract-activations", views.activations(states, word, verdicts), 370)
    heading.markdown(f"**The DFA's exact network** {_verdict(dfa.accepts(word), truth)} the word.")


def _example(run: Run) -> str:
    """A word of the picture that is long enough to be worth following."""
    return min(run.scene.prefixes, key=lambda text: abs(len(read_word(text, run.alphabet)) - 8))


def _verdict(accepts: bool, truth: bool) -> str:
    verb = "accepts" if accepts else "rejects"
    return f":green[rightly {verb}]" if accepts == truth else f":red[wrongly {verb}]"
