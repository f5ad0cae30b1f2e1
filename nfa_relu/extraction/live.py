"""The study as the Extract page shows it: with a picture of the hidden states after each epoch."""

import threading
import time
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import NamedTuple

from nfa_relu.automata.text import show_word
from nfa_relu.extraction.judging import Assessment
from nfa_relu.extraction.languages import Language
from nfa_relu.extraction.origin import Origin
from nfa_relu.extraction.projection import Plane, Probe
from nfa_relu.extraction.recogniser import Recogniser
from nfa_relu.extraction.regions import nearest
from nfa_relu.extraction.settings import Extracting, Training
from nfa_relu.extraction.study import examine
from nfa_relu.extraction.tables import Floats, Ints, spell
from nfa_relu.extraction.training import Epoch, Trainer

# An easy language is learnt within a second. The first epochs are held this long, so that they can be seen.
HELD_EPOCHS = 8
HOLD_SECONDS = 0.3


class Scene(NamedTuple):
    """What each point of the picture stands for."""

    language: Language
    prefixes: list[str]
    true_states: Ints


class Frame(NamedTuple):
    epoch: Epoch | None  # None before training, and for a network that was loaded
    points: Floats
    variance: float


class Trained(NamedTuple):
    data: bytes
    plane: Plane
    spectral_norm: float


class Result(NamedTuple):
    settings: Extracting
    assessment: Assessment
    clusters: Ints | None  # of the picture's points


def train_and_extract(
    language: Language, training: Training, methods: Sequence[Extracting]
) -> Iterator[object]:
    trainer = Trainer(language, training)
    probe = Probe(trainer.network)
    importing = threading.Thread(target=import_module, args=["sklearn.cluster"])  # while the epochs are held
    importing.start()
    try:
        yield _scene(trainer.network, probe)
        plane, points = probe.look()
        yield Frame(None, points, plane.variance)
        shown = time.monotonic()
        for epoch in trainer:
            plane, points = probe.look()
            if epoch.number <= HELD_EPOCHS:
                time.sleep(max(0, shown + HOLD_SECONDS - time.monotonic()))
            shown = time.monotonic()
            yield Frame(epoch, points, plane.variance)
    finally:
        importing.join()
    yield Trained(trainer.network.to_bytes(), plane, trainer.network.cell.spectral_norm())
    yield from _results(trainer.network, probe, methods)


def load_and_extract(data: bytes, methods: Sequence[Extracting]) -> Iterator[object]:
    network = Recogniser.from_bytes(data)
    probe = Probe(network)
    plane, points = probe.look()
    yield _scene(network, probe)
    yield Frame(None, points, plane.variance)
    yield Trained(data, plane, network.cell.spectral_norm())
    yield from _results(network, probe, methods)


def extract_again(data: bytes, settings: Extracting) -> Iterator[Result]:
    network = Recogniser.from_bytes(data)
    yield next(
        record for record in _results(network, Probe(network), [settings]) if isinstance(record, Result)
    )


def _scene(network: Recogniser, probe: Probe) -> Scene:
    prefixes = [show_word(spell(prefix, network.alphabet), network.alphabet) for prefix in probe.prefixes]
    return Scene(Origin.of(network).language, prefixes, probe.true_states)


def _results(network: Recogniser, probe: Probe, methods: Sequence[Extracting]) -> Iterator[object]:
    waiting = iter(methods)
    for record in examine(network, methods):
        if isinstance(record, Assessment):
            centres = record.extraction.centres
            yield Result(next(waiting), record, None if centres is None else nearest(probe.states(), centres))
        else:
            yield record
