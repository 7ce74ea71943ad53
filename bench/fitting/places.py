"""Fits the weights that place a term in another source, and writes place_weights.inc.

The fit is a softmax over each mapped term's candidates, on the crosswalks with and without an
encoder. It prints the F1 of each term's best place, also under a fit that left the set out. It
needs sameish[encoder], and about three CPU minutes.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scoreboard.files import DATA
from scoreboard.ontologies import CROSSWALKS, alignments_of

from .terms import ENGLISH, Pairs, Run, Vector, pairs_of
from .weight_files import write_named_weights

DEVIATION = 3  # Of the normal prior on each weight.
LINKS_OF_A_RUN = 500  # Each run counts as so many.
# The candidates, and the votes of relatives, follow from the weights of the pass before.
PASSES = 2


@dataclass(frozen=True)
class Examples:
    run: Run
    pairs: Pairs
    answers: Vector  # A term's gold links share its one answer.
    weights: Vector  # 0 for the pairs of a term that the gold does not map.


def examples_of(run: Run, weights: Vector) -> Examples:
    pairs = pairs_of(run, weights, "places")
    gold, terms = run.alignment.gold, pairs.ends[0]
    linked = {each.ends for each in run.alignment.links}
    is_gold = np.array([each.ends in linked for each in pairs.links], float)
    is_mapped = np.array([each.subject in gold or each.object in gold for each in pairs.links])
    answers = is_gold / np.maximum(1, np.bincount(terms, is_gold))[terms]
    return Examples(run, pairs, answers, is_mapped * LINKS_OF_A_RUN / len(gold))


def fitted(examples: list[Examples], columns: Vector, has_none: bool) -> Vector:
    """Damped Newton steps. With `has_none`, a term's place may be none of its candidates."""
    weights = np.zeros(int(columns.sum()))
    for _ in range(25):
        gradient, information = -weights / DEVIATION**2, np.eye(len(weights)) / DEVIATION**2
        for one in examples:
            features, terms = one.pairs.features[:, columns > 0], one.pairs.ends[0]
            counts = one.weights * (1 if has_none else np.bincount(terms, one.answers)[terms])
            odds = np.exp(features @ weights)
            chances = odds / (has_none + np.bincount(terms, odds))[terms]
            means = np.column_stack([np.bincount(terms, chances * each) for each in features.T])
            gradient += features.T @ (counts * (one.answers - chances))
            information += (features.T * counts * chances) @ (features - means[terms])
        step = np.linalg.solve(information, gradient)
        weights = weights + step / max(1, np.abs(step).max() / 2)
    return weights.round(2)


def f1_of(run: Run, weights: Vector) -> float:
    pairs = pairs_of(run, weights, "places")
    best = {pairs.ends[0][at]: pairs.links[at] for at in np.argsort(pairs.probabilities)}
    return run.alignment.score_as_crosswalk(set(best.values()), set())["untyped F1"].f1


def weights_for(runs: list[Run], names: list[str]) -> Vector:
    is_first = np.array([name.startswith("first:") for name in names], float)
    weights = np.zeros(len(names))
    for _ in range(PASSES):
        examples = [examples_of(run, weights) for run in runs]
        weights[is_first > 0] = fitted(examples, is_first, has_none=False)
    weights[is_first == 0] = fitted(examples, 1 - is_first, has_none=True)
    return weights


def fit() -> None:
    runs = [
        Run(name, alignment, encoder)
        for encoder in ("", ENGLISH)
        for name in CROSSWALKS
        for alignment in alignments_of(DATA / "ontologies" / name)
    ]
    names = pairs_of(runs[0], np.zeros(0), "places").names
    weights = weights_for(runs, names)
    write_named_weights("ontology/placing/place_weights.inc", names, weights)

    print("| set | encoder | F1 | without the set |\n|---|---|--:|--:|")
    for name in CROSSWALKS:
        without = weights_for([run for run in runs if run.set_name != name], names)
        for run in (run for run in runs if run.set_name == name):
            scores = (f1_of(run, each) for each in (weights, without))
            print(
                "| {} | {} | {:.3f} | {:.3f} |".format(name, Path(run.encoder).name, *scores),
                flush=True,
            )
