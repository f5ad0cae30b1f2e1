"""Random automata for property tests, and an independent judge of their words."""

from itertools import product

from hypothesis import strategies as st
from pyformlang.finite_automaton import Epsilon, EpsilonNFA, State, Symbol

from nfa_relu import NFA

HOSTILE_NAMES = ["<script>", "![x](y)", '"];', "\\input{x}", "=1+1", "a*b*c", "a, b", "é", "\\N", "$x$"]


@st.composite
def nfas(draw, most_states=6, alphabets=("", "a", "ab", "abc", ("5c", "10c", "gum"))):
    states = [f"q{i}" for i in range(draw(st.integers(1, most_states)))]
    alphabet = list(draw(st.sampled_from(alphabets)))
    state = st.sampled_from(states)
    move = st.tuples(state, st.sampled_from([*alphabet, ""]), state)
    return NFA(
        states=states,
        alphabet=alphabet,
        transitions=draw(st.lists(move, min_size=len(states) - 1, max_size=4 * len(states))),
        initial=draw(st.lists(state, min_size=1, max_size=2)),
        accepting=draw(st.lists(state, max_size=3)),
    )


def all_words(alphabet, longest):
    """Every word up to a length, shortest first."""
    return [word for length in range(longest + 1) for word in product(alphabet, repeat=length)]


def judge(nfa):
    """pyformlang's verdict on a word, as a function."""
    other = EpsilonNFA()
    for source, symbol, target in nfa.transitions:
        other.add_transition(State(source), Symbol(symbol) if symbol else Epsilon(), State(target))
    for state in nfa.initial:
        other.add_start_state(State(state))
    for state in nfa.accepting:
        other.add_final_state(State(state))
    return lambda word: other.accepts([Symbol(symbol) for symbol in word])
