"""The page of results: page.md, with each {{LAYOUT PATTERN}} filled in from the floors.

PATTERN is a regular expression. It picks the records whose "task:measure" starts with it.
"""

import re
from pathlib import Path

from .counts import counts_of, variant_of
from .floors import Record, Records
from .markdown import row_of
from .means import mean_score

VARIANTS = ["plain", "known", "reference", "k-given", "broader"]


def decimal(value: float | None) -> str:
    return "" if value is None else f"{value:.3f}".removeprefix("0").replace("1.000", "1")


def table_of(header: list[str], rows: list[list[str]]) -> str:
    rule = "|---" + "|--:" * (len(header) - 1) + "|"
    return "\n".join([row_of(*header), rule, *(row_of(*row) for row in rows)])


def set_of(record: Record) -> str:
    return record.task.split("/")[1]


def row_by_row(records: list[Record]) -> str:
    rows = [[it.task.partition("/")[2], it.measure, decimal(it.score)] for it in records]
    return table_of(["row", "measure", "score"], rows)


def set_by_set(records: list[Record]) -> str:
    """A column for each variant and measure, and a last row of their means."""
    columns: dict[str, dict[str, Record]] = {}
    for record in sorted(records, key=lambda it: VARIANTS.index(variant_of(it))):
        columns.setdefault(f"{variant_of(record)}: {record.measure}", {})[set_of(record)] = record
    rows = [
        [name, *(decimal(it[name].score) if name in it else "" for it in columns.values())]
        for name in sorted(set(map(set_of, records)))
    ]
    means = ["**mean**", *(decimal(mean_score(it.values())) for it in columns.values())]
    return table_of(["set", *columns], [*rows, means])


def named(record: Record) -> str:
    return f"{decimal(record.score)} on {set_of(record)}"


def stated_in(records: list[Record]) -> str:
    (record,) = records
    return f"{decimal(record.stated)}, against {decimal(record.precision)}"


def counts_in(records: list[Record]) -> str:
    counts = counts_of(records, {record.key: record for record in records})
    return "\n".join(f"- {what.capitalize()}: {count} of {of}." for what, count, of in counts)


LAYOUTS = {
    "mean": lambda records: decimal(mean_score(records)),
    "least": lambda records: named(min(records, key=lambda it: it.score)),
    "most": lambda records: named(max(records, key=lambda it: it.score)),
    "stated": stated_in,
    "counts": counts_in,
    "rows": row_by_row,
    "sets": set_by_set,
}


def page_of(floors: Records) -> str:
    def filled(mark: re.Match[str]) -> str:
        records = [floors[key] for key in sorted(floors) if re.match(mark[2], ":".join(key))]
        return LAYOUTS[mark[1]](records) if records else "(not recorded)"

    template = Path(__file__).with_name("page.md").read_text(encoding="utf-8")
    return re.sub(r"\{\{(\w+) (.+?)\}\}", filled, template)
