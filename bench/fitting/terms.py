"""Fits the weights that score pairs of terms, and writes src/match/ontology/term_weights.inc.

It also prints each set's F1 under a fit that left the set's family out. The fit is a logistic
regression through the competition for partners, with a normal prior round `GUESSES`. It starts from
those, so the present weights play no part. It needs sameish[encoder], and about five CPU minutes.
"""

import json
import struct
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scoreboard.files import DATA, ROOT
from scoreboard.links import Link, link, of_relation
from scoreboard.ontologies import Alignment, alignments_of
from scoreboard.scoring import Score

from .weight_files import write_named_weights

Vector: TypeAlias = NDArray[np.float64]

PROGRAM = ROOT / "build/bench_term_pairs"

# The sets of one family share ontologies, or the person who made their gold.
FAMILIES = {
    "anatomy": "anatomy",
    "atmonto-airm": "subsumption",
    "bibframe-schema": "subsumption",
    "oriented": "subsumption",
    "conference": "conference",
    "multifarm": "conference",
    "humanities": "humanities",
    "mondo-icd10": "mondo",
    "nell-dbpedia": "nell",
}
ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENCODED = {
    "anatomy": ENGLISH,
    "conference": ENGLISH,
    "oriented": ENGLISH,
    "multifarm": MULTILINGUAL,
}
# The mean and the deviation of each weight before any data. Those with a small deviation are of
# facts that the sets have few cases of.
GUESSES = {
    "constant": (-6, 3),
    "spelling": (8, 3),
    "spelling across languages": (4, 3),
    "matched ancestors": (2, 3),
    "matched children": (2, 3),
    "numbers differ": (-1.5, 0.1),
    "other subtypes": (-6, 0.1),
    "more equal names": (0.7, 0.1),
    "by a broad or narrow synonym": (-3, 0.1),
    "by a short synonym": (-1.5, 0.1),
    "genus and species": (-2, 0.1),
    "definitions": (2, 0.1),
    "cross-references": (5, 0.1),
    "shared instances": (10, 0.1),
}
NO_GUESS = (0, 3)
# A gold link counts this much more than a wrong one, which moves the best F1 towards a threshold
# of 0.5.
GOLD_WEIGHT = 1.8
# The context of a pair is that of the matches under the weights so far, so it is drawn anew.
PASSES = 2


@dataclass(frozen=True)
class Run:
    set_name: str
    alignment: Alignment
    encoder: str


@dataclass(frozen=True)
class Pairs:
    """The candidates of a run."""

    names: list[str]
    features: Vector
    links: list[Link]
    probabilities: Vector
    ends: NDArray[np.intp]  # A row for each side, which numbers its terms.


@cache
def encoder_called(name: str) -> tuple[Any, dict[str, NDArray[np.float32]]]:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(name, device="cpu"), {}


def encoded(name: str, texts: list[str]) -> bytes:
    model, known = encoder_called(name)
    if new := [text for text in texts if text not in known]:
        known.update(zip(new, model.encode(new, show_progress_bar=False), strict=True))
    vectors = np.array([known[text] for text in texts], np.float32)
    return struct.pack("<Q", vectors.size) + vectors.tobytes()


def pairs_of(run: Run, weights: Vector, sought: str = "same") -> Pairs:
    with tempfile.TemporaryDirectory() as folder:
        features = Path(folder, "features.npy")
        words = list(
            map(str, [PROGRAM, sought, *run.alignment.files, features, run.encoder, *weights])
        )
        with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
            assert child.stdin and child.stdout
            while "texts" in (said := json.loads(child.stdout.readline())):
                child.stdin.write(encoded(run.encoder, said["texts"]))
                child.stdin.flush()
        first, second, probabilities = ([pair[at] for pair in said["pairs"]] for at in range(3))
        return Pairs(
            said["features"],
            np.load(features).astype(float) if first else np.zeros((0, len(said["features"]))),
            [link(a, "sameAs", b) for a, b in zip(first, second, strict=True)],
            np.array(probabilities),
            np.array([np.unique(side, return_inverse=True)[1] for side in (first, second)]),
        )


@dataclass(frozen=True)
class Examples:
    run: Run
    pairs: Pairs
    is_gold: Vector
    weights: Vector  # 0 for a pair that the gold does not judge.


def examples_of(runs: list[Run], weights: Vector) -> list[Examples]:
    """A set counts by the root of its number of gold links, shared among its runs."""
    golds = [of_relation(run.alignment.links, "sameAs") for run in runs]
    sizes = {name: 0 for name in FAMILIES}
    for run, gold in zip(runs, golds, strict=True):
        sizes[run.set_name] += len(gold)
    largest = max(sizes.values())
    examples = []
    for run, gold in zip(runs, golds, strict=True):
        pairs = pairs_of(run, weights)
        is_gold = np.array([each in gold for each in pairs.links], float)
        is_judged = np.array(list(map(run.alignment.judge("sameAs"), pairs.links)))
        share = np.sqrt(largest / sizes[run.set_name])
        examples.append(
            Examples(run, pairs, is_gold, share * is_judged * np.where(is_gold, GOLD_WEIGHT, 1))
        )
    return examples


def after_competition(log_odds: Vector, ends: NDArray[np.intp]) -> Vector:
    """The log odds that match/decide/assignment.hpp gives."""
    odds = np.exp(np.clip(log_odds, -25, 25))
    free = np.ones_like(ends, float)
    for side in [0, 1] * 10:
        claims = odds * free[1 - side]
        free[side] = 1 / (1 + np.maximum(np.bincount(ends[side], claims)[ends[side]] - claims, 0))
    return np.asarray(log_odds + np.log(free).sum(axis=0))


def fitted(examples: list[Examples], start: Vector, means: Vector, deviations: Vector) -> Vector:
    """Damped Newton steps, each of which takes the rivals' claims as fixed."""
    weights = start
    for _ in range(30):
        gradient = (means - weights) / deviations**2
        information = np.diag(1 / deviations**2)
        for one in examples:
            features = one.pairs.features
            chances = (1 + np.tanh(after_competition(features @ weights, one.pairs.ends) / 2)) / 2
            gradient += features.T @ (one.weights * (one.is_gold - chances))
            information += (features.T * one.weights * chances * (1 - chances)) @ features
        step = np.linalg.solve(information, gradient)
        weights = weights + step / max(1.5, np.abs(step).max())
    return weights.round(2)


def f1_of(runs: list[Run], weights: Vector) -> float:
    """Of the pairs above a half, with no check of coherence and no matched individuals."""
    total = Score()
    for run in runs:
        pairs = pairs_of(run, weights)
        found = {pairs.links[at] for at in np.flatnonzero(pairs.probabilities >= 0.5)}
        total += run.alignment.score(found, "sameAs", set())
    return total.f1


def fit() -> None:
    groups = [(name, "") for name in FAMILIES] + list(ENCODED.items())
    runs = [
        Run(name, alignment, encoder)
        for name, encoder in groups
        for alignment in alignments_of(DATA / "ontologies" / name)
    ]
    names = pairs_of(runs[0], np.zeros(0)).names
    means, deviations = np.array([GUESSES.get(name, NO_GUESS) for name in names], float).T
    # A partial gold hides the wrong links between terms that have no partner, so it only tests.
    training = [run for run in runs if "partial" not in run.alignment.rule]
    weights = means
    for _ in range(PASSES):
        examples = examples_of(training, weights)
        weights = fitted(examples, weights, means, deviations)
    write_named_weights("ontology/term_weights.inc", names, weights)

    print("| set | encoder | F1 | without its family |\n|---|---|--:|--:|")
    without = {
        family: fitted(
            [one for one in examples if FAMILIES[one.run.set_name] != family],
            weights,
            means,
            deviations,
        )
        for family in {FAMILIES[run.set_name] for run in training}
    }
    for name, encoder in groups:
        own = [run for run in runs if (run.set_name, run.encoder) == (name, encoder)]
        fits = weights, without.get(FAMILIES[name], weights)
        scores = (f1_of(own, each) for each in fits)
        print("| {} | {} | {:.3f} | {:.3f} |".format(name, Path(encoder).name, *scores), flush=True)
