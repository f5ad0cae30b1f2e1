"""Extraction by cutting the hidden space into regions, each of which becomes a state: bins or clusters."""

import warnings
from collections.abc import Callable, Hashable, Sequence

import numpy as np

from nfa_relu.extraction.limits import Clock
from nfa_relu.extraction.queries import PrefixTree
from nfa_relu.extraction.tables import Floats, Ints, Table

KMEANS_RESTARTS = 3
_NODES_A_BATCH = 256

Regions = Callable[[Floats], Sequence[Hashable]]


def nearest(points: Floats, centres: Floats) -> Ints:
    squares = (centres**2).sum(1)
    blocks = np.array_split(points, 1 + len(points) * len(centres) // 4_000_000)
    return np.concatenate([(squares - 2 * block @ centres.T).argmin(1) for block in blocks])


def bin_regions(sampled: Floats, bins: int) -> Regions:
    """Each coordinate's sampled range, cut into equal bins."""
    low, width = sampled.min(0), np.maximum(np.ptp(sampled, axis=0), 1e-9) / bins
    return lambda points: [
        row.tobytes() for row in ((points - low) / width).clip(0, bins - 1).astype(np.uint8)
    ]


def cluster(sampled: Floats, clusters: int, seed: int, clock: Clock) -> tuple[Floats, str | None]:
    """The centres of the best of a few runs of k-means, and the limit that ended them early, if any."""
    with clock.paused():
        from sklearn.cluster import KMeans
        from sklearn.exceptions import ConvergenceWarning
        from threadpoolctl import threadpool_limits

    fits: list[KMeans] = []
    state = np.random.RandomState(seed)
    # With several threads, sums are taken in an order that changes from run to run.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        while not fits or (len(fits) < KMEANS_RESTARTS and not clock.expired):
            fits.append(KMeans(min(clusters, len(sampled)), max_iter=50, random_state=state).fit(sampled))
    best = min(fits, key=lambda fit: fit.inertia_)
    return best.cluster_centers_, "time" if len(fits) < KMEANS_RESTARTS else None


def breadth_first(
    tree: PrefixTree, regions: Regions, max_states: int, clock: Clock
) -> tuple[Table, str | None]:
    """The first word to reach a region speaks for it. Also gives the limit that was met, if any.

    Past a limit, a move into an unknown region goes to the state whose word lies nearest in hidden space.
    """
    number = {regions(tree.points([0]))[0]: 0}
    firsts, cut_short = [0], None
    moves: list[int] = []
    while batch := firsts[len(moves) // tree.symbols :][:_NODES_A_BATCH]:
        nodes = tree.successors(batch)
        points, targets = tree.points(nodes), []
        for node, region in zip(nodes, regions(points), strict=True):
            if region not in number and not cut_short:
                if len(firsts) == max_states:
                    cut_short = "states"
                elif clock.expired:
                    cut_short = "time"
                elif len(tree) + (len(firsts) + 1) * tree.symbols > tree.capacity:
                    cut_short = "memory"
                else:
                    number[region] = len(firsts)
                    firsts.append(node)
            targets.append(number.get(region, -1))
        row = np.array(targets)
        if (lost := row < 0).any():
            row[lost] = nearest(points[lost], tree.points(firsts))
        moves += row.tolist()
    accepting = np.array([tree.accepted[node] for node in firsts])
    return Table(np.array(moves).reshape(-1, tree.symbols), accepting), cut_short


def majority(tree: PrefixTree, sampled: Floats, centres: Floats) -> Table:
    """Each cluster goes where most of its sampled prefixes go. `sampled` holds every node of the tree."""
    _, members, labels = np.unique(nearest(sampled, centres), return_index=True, return_inverse=True)
    centres = centres[nearest(sampled[members], centres)]
    size, accepted = len(centres), np.array(tree.accepted)
    votes = np.zeros((size, tree.symbols, size))
    parents, symbols = np.divmod(np.array(list(tree.children), dtype=np.int64), tree.symbols)
    np.add.at(votes, (labels[parents], symbols, labels[list(tree.children.values())]), 1)
    # One member of each cluster is stepped on every symbol, to decide moves that no sampled word took.
    stepped = nearest(tree.points(tree.successors(members.tolist())), centres)
    votes.reshape(-1, size)[np.arange(len(stepped)), stepped] += 0.5
    accepting = 2 * np.bincount(labels, accepted) > np.bincount(labels)
    order = np.roll(np.arange(size), -labels[0])  # the start's cluster comes first
    return Table(np.argsort(order)[votes.argmax(2)[order]], accepting[order])
