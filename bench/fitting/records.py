"""Fits the constants of src/match/records/tuning.hpp to the sets of records and of names.

From their present values, it tries a step up and a step down in each, and keeps one that raises the
mean F1 by more than noise would. The sets of names together count as five.
"""

from pathlib import Path

from scoreboard.files import sets_in
from scoreboard.record_sets import RecordSet
from scoreboard.tables import LARGEST

from .trials import Constants, Trials, TriedSet, fitted_and_reported
from .weight_files import write_members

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
        self.scope = "inside" if len(self.data.files) == 1 else "across"
        self.trials = Trials("bench_record_links", self.data.files)
        self.ids = [node.rpartition("#")[2] for node in self.trials.nodes]
        self.tried = TriedSet(
            folder, self.f1, WEIGHT_OF_NAMES if folder.parent.name == "names" else 1
        )

    def f1(self, constants: Constants) -> float:
        links = self.trials.run(constants)
        return self.data.score({frozenset((self.ids[a], self.ids[b])) for a, b in links}).f1


def fit() -> None:
    folders = sets_in("tables") + sets_in("names")
    matchers = [Matcher(folder) for folder in folders if folder.name not in LARGEST[1:]]
    constants = {name: matchers[0].trials.constants[name] for name in STEPS}
    for scope in ("inside", "across"):
        tried = {
            name: (constants[name] + step, constants[name] - step)
            for name, step in STEPS.items()
            if name.startswith("inside") == (scope == "inside")
        }
        own = [one.tried for one in matchers if one.scope == scope]
        constants = fitted_and_reported(own, constants, tried, LEAST_GAIN)
    write_members("records/tuning.inc", constants)
