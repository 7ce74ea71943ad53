"""Fits constants by trials, through a program that holds a set and answers each with one line."""

import json
import subprocess
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

from scoreboard.files import ROOT

Constants = dict[str, float]


class Trials:
    """bench/constant_trials.hpp is the other end."""

    def __init__(self, program: str, files: Iterable[Path]) -> None:
        self._process = subprocess.Popen(
            [ROOT / "build" / program, *files],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        opening = self._reply()
        self.constants: Constants = opening["constants"]
        self.nodes: list[str] = opening["nodes"]

    def run(self, constants: Constants) -> Any:  # noqa: ANN401
        print(json.dumps(constants), file=self._process.stdin, flush=True)
        return self._reply()

    def _reply(self) -> Any:  # noqa: ANN401
        assert self._process.stdout
        return json.loads(self._process.stdout.readline())


# The sets of one family share records, or the program that made them. Any other is its own.
FAMILIES = {
    "abt-buy": "shops",
    "amazon-google": "shops",
    "walmart-amazon": "shops",
    "dblp-acm": "dblp",
    "scholar-dirty": "dblp",
    "fake-1000": "splink",
    "historical-50k": "splink",
}


class TriedSet:
    """Scores a set under constants, and remembers it, since most trials come up in every fit."""

    def __init__(
        self, folder: Path, score: Callable[[Constants], float], weight: float = 1
    ) -> None:
        self.name = folder.name
        self.family = (
            "names" if folder.parent.name == "names" else FAMILIES.get(self.name, self.name)
        )
        self.weight = weight
        self._score = cache(lambda items: score(dict(items)))

    def score(self, constants: Constants) -> float:
        return self._score(tuple(constants.items()))


def improved(
    sets: list[TriedSet], start: Constants, tried: Mapping[str, Iterable[float]], least_gain: float
) -> Constants:
    """Gives each constant the first of its `tried` values that gains more than noise would."""

    def mean(constants: Constants) -> float:
        return fmean((one.score(constants) for one in sets), [one.weight for one in sets])

    best = start
    for name, values in tried.items():
        trials = (best | {name: value} for value in values)
        best = next((one for one in trials if mean(one) > mean(best) + least_gain), best)
    return best


def fitted_and_reported(
    sets: list[TriedSet], start: Constants, tried: Mapping[str, Iterable[float]], least_gain: float
) -> Constants:
    """Each fit is one step from `start`, which all the sets had a say in. So leaving a family out
    shows whether the step rests on it, and flatters the score that it would have unseen."""
    fitted = improved(sets, start, tried, least_gain)
    print("| set | score | without its family |\n|---|--:|--:|")
    for one in sets:
        others = [other for other in sets if other.family != one.family]
        without = improved(others, start, tried, least_gain)
        print(f"| {one.name} | {one.score(fitted):.3f} | {one.score(without):.3f} |", flush=True)
    return fitted
