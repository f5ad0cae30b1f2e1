"""The Extract page's results: the three methods side by side, and L*'s hypotheses in order."""

from typing import Any

import streamlit as st

from nfa_relu.automata.text import show_word
from nfa_relu.extraction.settings import METHODS, TRANSITIONS, share
from nfa_relu.ui import session
from nfa_relu.ui.extract_run import TAB_KEY, WORD_KEY, WORD_TAB, Run, cluster_slider, dfa_buttons, show_dfa
from nfa_relu.ui.messages import plain

_CONTROLS_HEIGHT = 76
_FOUND_BY = {"partition": "the partition walk", "sample": "a sampled word", None: ""}


def show_methods(run: Run) -> None:
    if not run.results:
        st.caption("The three methods run once the network is trained.")
    for method, column in zip(run.results, st.columns(len(METHODS)), strict=False):
        with column, st.container(border=True, gap="xsmall", key=f"extract-{method}"):
            st.markdown(f"**{plain(METHODS[method])}**")
            with st.container(height=_CONTROLS_HEIGHT, border=False):
                changes = {} if run.job.active else _controls(run, method)
            found = run.result(method, **changes).assessment
            show_dfa(f"extract-dfa-{method}", found.extraction.dfa, 140)
            limit = found.about_limit()
            st.markdown(plain(found.about_run()) + (f" :orange[{limit}]" if limit else ""))
            st.markdown(
                f"**Is it the target?** :{'green' if found.exact else 'red'}[{plain(found.about_target())}]"
            )
            st.markdown(f"**Does it agree with the network?** On {found.about_network()}")
            dfa_buttons(f"extract-{method}", found.extraction.dfa, METHODS[method])
    _show_mistakes(run)


def _controls(run: Run, method: str) -> dict[str, Any]:
    settings = run.settings(method)
    if method == "quantize":
        return {"bins": st.slider("Bins for each hidden unit", 2, 10, settings.bins, key="extract-bins")}
    if method == "lstar":
        st.caption(
            "Asks the network about words, and checks each guess against a partition of its hidden space."
        )
        return {}
    left, right = st.columns(2)
    with left:
        clusters = cluster_slider(run)
    rules = list(TRANSITIONS)
    rule = right.selectbox(
        "Moves", rules, rules.index(settings.transitions), TRANSITIONS.__getitem__, key="extract-transitions"
    )
    return {"clusters": clusters, "transitions": rule}


def _show_mistakes(run: Run) -> None:
    if not run.mistakes or not run.trained:
        return
    st.markdown(f"**Is the network right?** {run.mistakes.summary()}")
    with st.container(horizontal=True):
        for number, (word, accepts) in enumerate(run.mistakes.words):
            text = show_word(word, run.alphabet)
            if st.button(
                plain(f"{'accepts' if accepts else 'rejects'} {text}"), key=f"extract-mistake-{number}"
            ):
                st.session_state[WORD_KEY] = text
                session.steer(TAB_KEY, WORD_TAB)
                st.rerun()
    st.download_button(
        "Save the network",
        run.trained.data,
        "network.safetensors",
        on_click="ignore",
        icon=":material/download:",
        help=f"Its spectral norm is {run.trained.spectral_norm:.2f}.",
    )


def show_rounds(run: Run) -> None:
    rounds = run.rounds
    if not rounds:
        st.caption(
            "L\\* starts once the network is trained." if run.job.active else "L\\* made no hypothesis."
        )
        return
    left, right = st.columns([3, 2], gap="medium")
    with left:
        number = len(rounds)
        if len(rounds) > 1 and not run.job.active:
            number = st.slider("Hypothesis", 1, len(rounds), 1, key=f"extract-round-{id(run.job)}")
        chosen = rounds[number - 1]
        show_dfa("extract-hypothesis", chosen.table.minimal(run.alphabet), 280)
        if chosen.counterexample is not None:
            verb, word = (
                "accepts" if chosen.network_accepts else "rejects",
                show_word(chosen.counterexample, run.alphabet),
            )
            st.markdown(
                f"The network {verb} **{plain(word)}** and this hypothesis does not, so L\\* goes on."
            )
        elif (result := run.results.get("lstar")) and result.assessment.extraction.cut_short:
            st.markdown("A limit was met before a counterexample was found.")
        else:
            st.markdown("No counterexample was found, so L\\* stops. That is no proof that there is none.")
    rows = [
        {
            "#": place,
            "States": len(each.table.moves),
            "Agrees on": share(1 - each.wrong_words / each.sampled_words),
            "Counterexample": ""
            if each.counterexample is None
            else show_word(each.counterexample, run.alphabet),
            "Found by": _FOUND_BY[each.found_by],
            "Splits": each.splits,
        }
        for place, each in enumerate(rounds, 1)
    ]
    right.dataframe(rows, hide_index=True)
    right.caption(
        "Agreement counts sampled words on whose every prefix the hypothesis matches the network. "
        "Splits are the cuts made so far in the partition of the hidden space."
    )
