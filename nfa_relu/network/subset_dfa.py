"""The subset DFA as the network finds it: each reachable activation pattern is one state."""

from typing import NamedTuple

import torch

from nfa_relu.network.relu import ReluNetwork

Pattern = tuple[int, ...]  # the neurons that are on


class PatternDfa(NamedTuple):
    patterns: list[Pattern]
    rows: list[list[int | None]]  # for each pattern and symbol the next pattern; None past the limit

    @property
    def complete(self) -> bool:
        return all(None not in row for row in self.rows)


@torch.no_grad()
def pattern_dfa(net: ReluNetwork, most: int) -> PatternDfa:
    """Breadth first, keeping the first `most` patterns."""
    found = [net.trace("").activations[0]]
    number = {tuple(found[0].nonzero().flatten().tolist()): 0}
    rows: list[list[int | None]] = []
    while len(rows) < len(found):
        level = torch.stack(found[len(rows) :])
        following = net.step(level, net.nfa.alphabet)
        for place in range(len(level)):
            rows.append([])
            for s in following:
                pattern = tuple(s[place].nonzero().flatten().tolist())
                if pattern not in number and len(found) < most:
                    number[pattern] = len(found)
                    found.append(s[place])
                rows[-1].append(number.get(pattern))
    return PatternDfa(list(number), rows)
