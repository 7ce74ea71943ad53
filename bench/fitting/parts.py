"""Fits the constants of src/match/records/partition/tie_tuning.hpp to the evaluation sets.

It cuts each set into eight parts, and seeks to keep the links of a run in memory inside them, so it
needs no labels. From their present values, it tries each constant higher and lower.
"""

from scoreboard.files import sets_in
from scoreboard.record_sets import RecordSet
from scoreboard.tables import LARGEST

from .trials import Trials, TriedSet, fitted_and_reported
from .weight_files import write_members

FACTORS = {
    "bits_by_chance": 1.1,
    "vote_of_key": 2,
    "share_inside": 2,
    "lead_of_best": 2,
    "least_firm": 2,
    "least_tied": 2,
    "most_ties": 2,
}
LEAST_GAIN = 0.001
# Smaller sets would have parts of a few hundred rows.
LEAST_ROWS = 4000


def fit() -> None:
    trials = {
        folder: Trials("bench_record_parts", data.files)
        for folder in sets_in("tables") + sets_in("names")
        if folder.name not in LARGEST[1:]
        and sum(map(len, (data := RecordSet(folder)).tables)) >= LEAST_ROWS
    }
    present = {name: next(iter(trials.values())).constants[name] for name in FACTORS}
    tried = {name: (present[name] * by, present[name] / by) for name, by in FACTORS.items()}
    sets = [TriedSet(folder, one.run) for folder, one in trials.items()]
    write_members(
        "records/partition/tie_tuning.inc", fitted_and_reported(sets, present, tried, LEAST_GAIN)
    )
