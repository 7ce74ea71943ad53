"""Fits the constants of src/match/records/partition/tie_tuning.hpp to the evaluation sets.

It cuts each set into eight parts, and seeks to keep the links of a run in memory inside them, so it
needs no labels. From their present values, it tries each constant higher and lower, and prints the
values to write. With --without, some sets are left out of the fit, and only scored.
"""

import argparse
from statistics import fmean

from scoreboard.files import sets_in, skip_without_data
from scoreboard.record_sets import RecordSet
from scoreboard.tables import LARGEST
from scoreboard.trials import Constants, Trials, improve

FACTORS = {
    "least_tied": 2,
    "most_ties": 2,
    "least_firm": 2,
    "lead_of_best": 2,
    "vote_of_key": 2,
    "bits_by_chance": 1.1,
    "share_inside": 2,
}
LEAST_GAIN = 0.001
# Smaller sets would have parts of a few hundred rows.
LEAST_ROWS = 4000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--without", nargs="*", default=[], metavar="SET")
    options = parser.parse_args()
    skip_without_data()
    sets = {
        folder.name: Trials("bench_record_parts", data.files)
        for folder in sets_in("tables") + sets_in("names")
        if folder.name not in LARGEST[1:]
        and sum(map(len, (data := RecordSet(folder)).tables)) >= LEAST_ROWS
    }

    def worth(constants: Constants) -> float:
        fitted_to = (one for name, one in sets.items() if name not in options.without)
        return fmean(one.run(constants) for one in fitted_to)

    present = next(iter(sets.values())).constants
    fitted = dict(present)
    for _ in range(options.rounds):
        tried = {name: (fitted[name] * by, fitted[name] / by) for name, by in FACTORS.items()}
        improve(worth, fitted, tried, LEAST_GAIN)
    for name, one in sets.items():
        print(f"{name}: keeps {one.run(fitted):.3f}, from {one.run(present):.3f}")
    for name in FACTORS:
        print(f"float {name} = {fitted[name]:.3g};")


if __name__ == "__main__":
    main()
