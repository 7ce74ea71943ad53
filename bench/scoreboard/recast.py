"""The sets of records, written as graphs of several shapes. Each should score as its tables do."""

import json
import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import quote

from .changes import columns_of
from .files import Row, sets_in, write_rows, written
from .links import link, read_links, write_links
from .record_sets import RecordSet, matched_pairs, pairs_in
from .runner import Runner
from .tables import LARGEST, Figures, Variant, measure
from .task import Task, f1_figure

TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
ROWS = "urn:row:"
SHELVES = 20


@dataclass
class Graph:
    """One source. It has predicates and classes of its own, named as the other sources' are."""

    number: int
    draw: random.Random
    triples: set[str] = field(default_factory=set)
    shared: dict[tuple[str, str], str] = field(default_factory=dict)

    def term(self, name: str) -> str:
        return name if ":" in name else f"http://example.org/{self.number}#{quote(name)}"

    def add_edge(self, node: str, predicate: str, other: str) -> None:
        self.triples.add(f"<{node}> <{self.term(predicate)}> <{other}> .")

    def add_value(self, node: str, predicate: str, text: str) -> None:
        if text:
            self.triples.add(
                f"<{node}> <{self.term(predicate)}> {json.dumps(text, ensure_ascii=False)} ."
            )

    def add_row(self, row: Row, columns: list[str]) -> str:
        self.add_edge(node := ROWS + row["id"], TYPE, self.term("Record"))
        for column in columns:
            self.add_value(node, column, row[column])
        return node

    def new_node(self, kind: str) -> str:
        self.add_edge(node := f"urn:node:{self.draw.getrandbits(64):016x}", TYPE, self.term(kind))
        return node

    def node_named(self, kind: str, name: str) -> str:
        if (kind, name) not in self.shared:
            self.add_value(self.shared.setdefault((kind, name), self.new_node(kind)), LABEL, name)
        return self.shared[kind, name]


Shape = Callable[[list[Row], Graph], None]


def one_edge(table: list[Row], graph: Graph) -> None:
    """Literals, and one edge that says nothing."""
    nodes = [graph.add_row(row, columns_of(table)) for row in table]
    graph.add_edge(nodes[0], "seeAlso", nodes[-1])


def shelves(table: list[Row], graph: Graph) -> None:
    """Literals, and for each row a neighbour that is drawn by chance."""
    for row in table:
        shelf = graph.node_named("Shelf", f"shelf {graph.draw.randrange(SHELVES)}")
        graph.add_edge(graph.add_row(row, columns_of(table)), "shelf", shelf)


def shared_nodes(table: list[Row], graph: Graph) -> None:
    """Each author is a node, and so is each value of the two columns that have the fewest."""
    columns = sorted(columns_of(table), key=lambda name: len({row[name] for row in table}))
    few = [name for name in columns if len({row[name] for row in table}) > 2][:-1][:2]
    authors = [name for name in columns if name.startswith("author")]
    for row in table:
        node = graph.add_row(row, [name for name in columns if name not in few + authors])
        for column in few + authors:
            names = re.split(r",\s+(?!\w\.)|\band\b", row[column]) if column in authors else []
            for name in filter(None, map(str.strip, names or [row[column]])):
                graph.add_edge(node, column, graph.node_named(column.title(), name))


def own_parts(table: list[Row], graph: Graph) -> None:
    """The later half of a row's columns describe a node of its own, as of an address."""
    columns = columns_of(table)
    half = (len(columns) + 1) // 2
    for row in table:
        graph.add_edge(
            graph.add_row(row, columns[:half]), "details", part := graph.new_node("Part")
        )
        for column in columns[half:]:
            graph.add_value(part, column, row[column])


def as_graphs(shape: Shape, with_links: bool, data: RecordSet, runner: Runner) -> Figures:
    arguments: list[object] = []
    for number, table in enumerate(data.tables):
        shape(table, graph := Graph(number, random.Random(f"{data.name}{number}")))
        arguments.append(written(runner.scratch / f"{number}.nt", sorted(graph.triples)))
    known = pairs_in(data.train) if with_links else set()
    if known:
        links = (link(ROWS + a, "sameAs", ROWS + b) for a, b in known)
        arguments += ["--links", write_links(runner.scratch / "known.nt", links)]
    result = runner.run("match", *arguments)
    found = {
        frozenset(end.removeprefix(ROWS) for end in each.ends)
        for each in read_links(result.folder / "links.nt")
        if all(end.startswith(ROWS) for end in each.ends)
    }
    return {"F1": f1_figure(data.score(found, known), result.expected["precision"])}


def dealt_out(of_one: int, of_each: int, data: RecordSet, runner: Runner) -> Figures:
    """The rows of a lone table in `of_one` files, or those of each of several in `of_each`."""
    count = of_one if len(data.tables) == 1 else of_each
    parts = [table[at::count] for table in data.tables for at in range(count)]
    files = [write_rows(runner.scratch / f"{at}.csv", rows) for at, rows in enumerate(parts)]
    result = runner.run("match", *files)
    return {"F1": f1_figure(data.score(matched_pairs(result)), result.expected["precision"])}


SHAPES: dict[str, Shape] = {
    "one-edge": one_edge,
    "shelves": shelves,
    "shared-nodes": shared_nodes,
    "own-parts": own_parts,
}


VARIANTS: dict[str, Variant] = {
    **{name: partial(as_graphs, shape, False) for name, shape in SHAPES.items()},
    "known": partial(as_graphs, shared_nodes, True),
    "two-files": partial(dealt_out, 2, 2),
    "many-files": partial(dealt_out, 30, 4),
}


def tasks() -> Iterator[Task]:
    for folder in sets_in("tables"):
        for name, variant in VARIANTS.items() if folder.name not in LARGEST else ():
            yield Task(f"recast/{folder.name}/{name}", partial(measure, variant, folder))
