"""Fits constants by trials, through a program that holds a set and answers each with one line."""

import json
import subprocess
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from .files import ROOT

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


def improve(
    score: Callable[[Constants], float],
    constants: Constants,
    tried: Mapping[str, Iterable[float]],
    least_gain: float,
) -> None:
    """Gives each constant the first of its `tried` values that gains more than noise would."""
    best = score(constants)
    for name, values in tried.items():
        for value in values:
            reached = score(constants | {name: value})
            print(f"{name} {value:.3g}: {reached:.4f}, against {best:.4f}", flush=True)
            if reached > best + least_gain:
                best, constants[name] = reached, value
                break
