"""Scores the command on every labelled set under $SAMEISH_DATA, and fails under a floor.

A row is named folder/set/variant. A pattern picks the rows that have all its parts:

  quality.py                            the whole board
  quality.py tables/plain anatomy       the tables with no known link, and both rows of anatomy
  quality.py 'change-*/cora'            cora under each change that means nothing
  quality.py 'dbp*' --list              the names and the costs, with no run
  quality.py match --budget 100 -j 2    the cheapest rows of a folder, two at a time
  quality.py names --update             also rewrites those rows in floors.tsv and docs/results.md
  quality.py --page-only                writes that page from floors.tsv, with no run
"""

import argparse
import math
import resource
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from scoreboard import clusters, graphs, ontologies, recast, tables
from scoreboard.files import ROOT, skip_without_data
from scoreboard.floors import (
    Record,
    cheapest_first,
    costs_of,
    is_under_floor,
    read_floors,
    record_of,
    write_floors,
)
from scoreboard.page import page_of
from scoreboard.runner import BINARY, Runner, cpu_seconds
from scoreboard.task import Task
from scoreboard.terminal import show_header, show_means, show_record


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("patterns", nargs="*", default=["*"], metavar="PATTERN")
    add("--skip", nargs="+", default=[], metavar="PATTERN", help="rows to leave out")
    add("--budget", type=float, default=math.inf, help="the most CPU seconds, by recorded costs")
    add("--list", action="store_true", help="print the rows and their costs, and run none")
    add("--binary", type=Path, default=BINARY, help="the command to score")
    add("--flags", type=shlex.split, default=[], help="for every run, as in --flags=--thorough")
    add("--seed", type=int, default=0)
    add("-j", "--jobs", type=int, default=1, help="rows to run at once, each on one thread")
    add("--keep", type=Path, help="a folder for the inputs and results, which are then reused")
    add("--update", action="store_true", help="record the rows that ran, and write the page")
    add("--page-only", action="store_true", help="write the page from the floors, and run no row")
    add("--floors", type=Path, default=ROOT / "bench/floors.tsv")
    add("--page", type=Path, default=ROOT / "docs/results.md")
    options = parser.parse_args()
    if options.update and (options.flags or options.seed):
        parser.error("--update records the defaults, so it takes no --flags or --seed")
    return options


def chosen_tasks(options: argparse.Namespace) -> list[Task]:
    parts = (tables, recast, graphs, ontologies, clusters)
    tasks = [task for part in parts for task in part.tasks()]
    for pattern in options.patterns + options.skip:
        if not any(task.matches(pattern) for task in tasks):
            sys.exit(f"No row matches {pattern}. --list prints them all.")
    return [
        task
        for task in tasks
        if any(map(task.matches, options.patterns)) and not any(map(task.matches, options.skip))
    ]


def run_task(task: Task, options: argparse.Namespace) -> list[Record]:
    with tempfile.TemporaryDirectory() as temporary:
        scratch = (options.keep or Path(temporary)) / task.name
        scratch.mkdir(parents=True, exist_ok=True)
        runner = Runner(scratch, options.binary.absolute(), options.flags, options.seed)
        before = cpu_seconds(resource.RUSAGE_SELF)
        figures = task.measure(runner)
        cost = cpu_seconds(resource.RUSAGE_SELF) - before + runner.seconds
    return [record_of(task.name, *named, runner.seconds, cost) for named in figures.items()]


def main() -> None:
    options = parse_options()
    floors = read_floors(options.floors)
    if options.page_only:
        options.page.write_text(page_of(floors), encoding="utf-8")
        return
    skip_without_data()
    tasks = cheapest_first(chosen_tasks(options), floors, options.budget)
    if options.list:
        costs = costs_of(floors)
        for task in tasks:
            print(f"{task.name:<44} {costs[task.name]:>7.1f}")
        print(f"{len(tasks)} rows, {sum(costs[task.name] for task in tasks):.0f} CPU seconds")
        return

    records: list[Record] = []
    failures = []
    show_header()
    with ProcessPoolExecutor(options.jobs) as pool:
        for task, future in [(task, pool.submit(run_task, task, options)) for task in tasks]:
            try:
                for record in future.result():
                    show_record(record, floors)
                    records.append(record)
            except subprocess.CalledProcessError as error:
                failures.append(f"{task.name}: the command ended with status {error.returncode}")
    show_means(records, floors)

    if options.update:
        floors = read_floors(options.floors) | {record.key: record for record in records}
        write_floors(options.floors, floors)
        options.page.write_text(page_of(floors), encoding="utf-8")
    failures += [
        f"{record.task}: {record.measure} {record.score} is past {floors[record.key].floor}"
        for record in records
        if is_under_floor(record, floors)
    ]
    if failures:
        sys.exit("\n".join(["", *failures]))


if __name__ == "__main__":
    main()
