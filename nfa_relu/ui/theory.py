"""The paper's results in order: what each says, a live example, and where its printed formula fails."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import streamlit as st

from nfa_relu.automata.examples import EXAMPLES, example
from nfa_relu.experiments import corrections
from nfa_relu.experiments.corrections import Failure
from nfa_relu.ui import session
from nfa_relu.ui.messages import plain
from nfa_relu.ui.stepper import show_stepper


class Correction(NamedTuple):
    printed: str
    right: str
    compute: Callable[[], Failure]


class Result(NamedTuple):
    name: str
    text: str
    formula: str
    example: str
    tools: tuple[str, ...]
    corrections: tuple[Correction, ...] = ()


RESULTS = {
    "One step": Result(
        "Theorem 1: a step is a matrix product",
        "Give each state a neuron that is 1 while the state is active. For each symbol, a matrix has a 1 "
        "wherever a move leads from a column's state to a row's. Multiplying by it, and capping the sums at "
        "1, gives the next active set. Click a cell to see one sum.",
        r"s_t = \mathrm{sat}(W[x_t]\,s_{t-1})",
        "ends-with-abb",
        ("weights",),
        (
            Correction(
                "`T[i, j] = 1` for i → j, then `T·s`, follows the edges backwards.",
                "Transpose the matrix.",
                corrections.backwards_matrix,
            ),
        ),
    ),
    "All paths": Result(
        "Lemma 1: all paths advance at once",
        "The product follows every choice in the same step, so nothing has to be guessed or undone. Without "
        "the cap, a neuron counts the paths that end in its state. Two ReLUs make the cap.",
        r"\mathrm{sat}(x) = \mathrm{ReLU}(x) - \mathrm{ReLU}(x-1)",
        "many-paths",
        ("counts", "why"),
        (
            Correction(
                "`ReLU(T·s)` is said to stay 0 or 1, but it counts paths.",
                "Use `sat`, and keep the counts as a view.",
                corrections.overflowing_counts,
            ),
        ),
    ),
    "Subsets": Result(
        "Theorem 2: the layers do the subset construction",
        "A pattern of active neurons is a set of states, and a symbol leads from it to exactly one other. "
        "The reachable patterns are therefore the states of the subset DFA, which the network never has to "
        "store. Here four neurons stand for eight DFA states.",
        r"\{0,1\}^n \;\longleftrightarrow\; 2^Q",
        "third-from-end",
        ("subsets",),
    ),
    "Closure": Result(
        "Lemma 2: the ε-closure is a fixed point",
        "Add to the active set whatever one ε-move reaches, and repeat. Every round but the last switches a "
        "neuron on, so n − 1 rounds are enough, even with cycles.",
        r"s \leftarrow \mathrm{sat}(s + E\,s)",
        "a-b-c",
        ("rounds", "weights"),
        (
            Correction(
                "`s ← ReLU(Tε·s)` forgets where it started.",
                "Keep `s` in the sum.",
                corrections.forgetful_closure,
            ),
        ),
    ),
    "Acceptance": Result(
        "Theorem 3 and Corollary 1: the network accepts the language",
        "Close the start states; for each symbol, step and close; then see if an accepting neuron is on. "
        "This works for every automaton, so every regular language has such a network.",
        r"\text{accept} \iff f \cdot s_T \ge 1",
        "epsilon-cycle",
        ("layers", "why"),
        (
            Correction(
                "The output `sigmoid(f·s)` accepts every word.",
                "Use a threshold.",
                corrections.sigmoid_output,
            ),
            Correction(
                "The network is said to have three layers and no recurrence.",
                "It has three stages; its depth grows with the word, and the layers share their weights.",
                corrections.growing_depth,
            ),
        ),
    ),
    "Training": Result(
        "Lemma 3 and Theorem 4: training under a mask",
        "A mask lets gradient descent change only the weights of real moves, so no new move can appear. The "
        "language then stays as long as those weights stay positive. Set one to zero here to see what is at "
        "stake; the Train page does the training.",
        r"W \leftarrow W - \eta\,(M \odot \nabla W)",
        "ends-with-abb",
        ("weights",),
        (
            Correction(
                "A mask alone is said to keep the language, but a weight can cross zero.",
                "Keep masked weights above a floor, and decide equality exactly.",
                corrections.crossing_zero,
            ),
        ),
    ),
    "And back": Result(
        "Theorem 5: such a network is an automaton",
        "Read each positive weight as a move, and the automaton is back. Questions about the network thus "
        "have exact answers: flip any weight, and you get the shortest word whose verdict changes.",
        r"i \xrightarrow{a} j \iff W[a]_{j,i} > 0",
        "contains-aba",
        ("weights",),
    ),
}

GENERATOR = Correction(
    "ε-moves drawn “with probability 0.3” for each pair of states make most languages trivial.",
    "Draw them for each state, and show the score of a constant answer.",
    corrections.trivial_languages,
)


@cache
def _failure(correction: Correction) -> Failure:
    return correction.compute()


def show_correction(correction: Correction) -> None:
    failure = _failure(correction)
    with st.container(border=True, gap="xsmall"):
        st.markdown(f"**As printed.** {correction.printed}")
        st.markdown(f"**Computed here.** {plain(failure.story)}")
        st.markdown(f"**Put right.** {correction.right}")
        if st.button(
            "Step through this case",
            key=correction.compute.__name__,
            type="tertiary",
            icon=":material/arrow_forward:",
        ):
            session.open_in_stepper(failure.nfa, "A case from the Theory page", failure.word)


def show_result(key: str) -> None:
    result = RESULTS[key]
    words, live = st.columns([2, 3.2], gap="medium")
    with live:
        nfa, word = example(result.example), EXAMPLES[result.example].word
        show_stepper(f"theory-{key}", nfa, word, height=220, tools=result.tools, opened=result.tools[:1])
    with words:
        st.markdown(f"##### {result.name}\n{result.text}")
        st.latex(result.formula)
        for correction in result.corrections:
            show_correction(correction)
