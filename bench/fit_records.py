"""Fits the constants of src/match/records/tuning.hpp to the sets of records and of names.

From their present values, it tries a step up and a step down in each, and keeps one that raises the
mean F1 by more than noise would. The sets of names together count as five. A round takes about five
CPU minutes. It prints the values to write, which are the present ones once those are at their best.
"""

import argparse
from functools import partial
from pathlib import Path

from scoreboard.files import sets_in, skip_without_data
from scoreboard.record_sets import RecordSet
from scoreboard.tables import LARGEST
from scoreboard.trials import Trials, improve

STEPS = {
    "across_constant": 0.5,
    "across_mixture": 0.1,
    "across_likeness": 1.5,
    "across_lead": 2,
    "across_partner_lead": 1.5,
    "across_replaced": 1,
    "most_runners_up": 500,
    "repeats_per_second": 0.75,
    "inside_constant": 0.3,
    "inside_mixture": 0.15,
    "inside_per_duplicates": 0.4,
}
LEAST_GAIN = 0.002
WEIGHT_OF_NAMES = 0.2


class Matcher:
    """Holds one set's compared pairs, so that each trial only fits and links."""

    def __init__(self, folder: Path) -> None:
        self.data = RecordSet(folder)
        self.weight = WEIGHT_OF_NAMES if folder.parent.name == "names" else 1
        self.scope = "inside" if len(self.data.files) == 1 else "across"
        self.trials = Trials("bench_record_links", self.data.files)
        self.ids = [node.rpartition("#")[2] for node in self.trials.nodes]

    def f1(self, constants: dict[str, float]) -> float:
        links = self.trials.run(constants)
        return self.data.score({frozenset((self.ids[a], self.ids[b])) for a, b in links}).f1


def mean_f1(matchers: list[Matcher], constants: dict[str, float]) -> float:
    total = sum(matcher.weight * matcher.f1(constants) for matcher in matchers)
    return total / sum(matcher.weight for matcher in matchers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=1)
    options = parser.parse_args()
    skip_without_data()
    folders = [folder for kind in ("tables", "names") for folder in sets_in(kind)]
    matchers = [Matcher(folder) for folder in folders if folder.name not in LARGEST[1:]]
    constants = matchers[0].trials.constants
    for _ in range(options.rounds):
        for scope in ("inside", "across"):
            tried = {
                name: (constants[name] + step, constants[name] - step)
                for name, step in STEPS.items()
                if name.startswith("inside") == (scope == "inside")
            }
            own = [one for one in matchers if one.scope == scope]
            improve(partial(mean_f1, own), constants, tried, LEAST_GAIN)
    for name in STEPS:
        print(f"float {name} = {constants[name]:.3g};")


if __name__ == "__main__":
    main()
