"""The inputs of `match` and `study`: graphs, records, known links and lists of nodes."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import repeat
from typing import Any
from urllib.parse import quote, unquote

from ._column_types import ColumnTypes
from ._data import Graph, Input, StrPath, Table
from ._given import (
    Data,
    as_pandas,
    engine_name,
    is_array,
    is_frame,
    is_missing,
    is_network,
    is_path,
    is_rdf,
    is_sparse,
    keyed,
    named,
    node_list,
    refuse_missing_node,
    refuse_shared_names,
    unreadable,
)
from ._graphs import IRI, first_present, keyed_edges, network_triples, predicate_iri, rdf_graph
from ._names import names_of
from ._origins import Origins, RowIds
from ._tables import edges_in, packed_cells_of, split_column, table_of, with_ids_as_text

RELATION = re.compile(r"(?i)(.*[:#])?(sameAs|related|(exact|close|related|broad|narrow)Match)\Z")


class Sources:
    """The sources of one job, and the names that their nodes have in the engine."""

    def __init__(self, given: Data, id_columns: Sequence[str]) -> None:
        self._id_columns = id_columns
        self.origins = Origins()
        self.types = ColumnTypes()
        self._graph_iris: dict[str, dict[Hashable, str]] = {}
        self._given = keyed(given, "source")
        self._named = [(name, as_pandas(name, data)) for name, data in self._given]
        refuse_shared_names(self._named)
        self._inputs = [self._source(name, data) for name, data in self._named]

    def call(self, with_: Data, links: Data, targets: Data, only: Data = None) -> dict[str, Any]:
        """What the engine takes, but for the options."""
        if isinstance(links, dict):
            links = list(links.items())
        are_pairs = isinstance(links, list | tuple) and links and isinstance(links[0], list | tuple)
        all_links = [("links", links)] if are_pairs else named(links, "links")
        extra = named(with_, "with")
        refuse_shared_names(self._named + extra + all_links)
        for name, data in extra:
            if not (is_path(data) or is_rdf(data)):
                raise unreadable(name, data, "a path or an rdflib graph")
        return {
            "sources": self._inputs,
            "with": [self._source(name, data) for name, data in extra],
            "links": [self._links(name, data) for name, data in all_links],
            "targets": self._node_list("targets", targets),
            "only": self._node_list("only", only),
            "id_columns": self._id_columns,
        }

    def name_of(self, role: str, source: Data) -> StrPath:
        """What the engine calls a source that is given as its key, its path or its object."""
        for name, data in self._given:
            if source is data or (isinstance(source, str) and source == name):
                return data if is_path(data) else engine_name(name)
        if is_path(source):
            return source
        raise ValueError(
            f"{role}: this {type(source).__name__} is none of the sources. "
            "Give the same object, or its key in a dict of sources."
        )

    def _source(self, name: str, data: Data) -> Input:
        if is_path(data):
            return data
        if is_rdf(data):
            return rdf_graph(name, data)
        if is_frame(data):
            return self._records(name, data)
        if is_network(data):
            refuse_missing_node(name, data)
            triples = network_triples(data, self._name_nodes(name, data))
            return Graph(engine_name(name), list(triples))
        if is_sparse(data) or is_array(data):
            return self._adjacency(name, data)
        raise unreadable(name, data, "a path, a graph, a frame or an adjacency matrix")

    def _name_nodes(self, source: str, nodes: Iterable[Hashable]) -> dict[Hashable, str]:
        space = f"urn:sameish:node:{quote(source, safe='')}:"
        iris = self._graph_iris[source] = {}
        for node, text in names_of(nodes).items():
            iris[node] = text if IRI.match(text) else space + quote(text, safe="")
            self.origins.nodes[unquote(iris[node])] = (source, node)
        return iris

    def _adjacency(self, name: str, matrix: Data) -> Graph:
        if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
            raise ValueError(
                f"{name}: a matrix of shape {matrix.shape} is no adjacency matrix. "
                "Give a square one, or records as a frame."
            )
        iri_of = self._name_nodes(name, range(matrix.shape[0])).__getitem__
        sources, targets = (map(iri_of, ends) for ends in edges_in(name, matrix))
        return Graph(engine_name(name), list(zip(sources, repeat(predicate_iri("edge")), targets)))

    def _records(self, name: str, frame: Data) -> Table:
        """Rows are named as on the command line, and failing that by the index."""
        self.types.note(frame)
        titles = [str(title).lower() for title in frame.columns]
        wanted = [column.lower() for column in self._id_columns] or ["id"]
        found = [titles.index(column) for column in wanted if column in titles]
        frame, ids = split_column(frame, found[0]) if found else (frame, frame.index)
        frame, nodes, texts = with_ids_as_text(frame, ids)
        table = Table(engine_name(name), [wanted[0], *map(str, frame.columns)], [])
        table.cells = [packed_cells_of(column) for _, column in [(0, texts), *frame.items()]]
        self.origins.rows.append(RowIds(name, table.name, nodes, texts))
        return table

    @cached_property
    def _iris(self) -> dict[str, dict[Hashable, str]]:
        """By source that is in memory, in their order."""
        own = self._graph_iris | {ids.source: ids.iris for ids in self.origins.rows}
        return {name: own[name] for name, _ in self._named if name in own}

    def _iris_of(self, node: Hashable, where: str, source: object = None) -> list[str]:
        """What a name can mean, in the order of the sources."""
        own = self._iris.get(source) if isinstance(source, str) else None
        searched = self._iris.values() if own is None else [own]
        found = [iris[node] for iris in searched if node in iris]
        # The engine looks a name up in the files, and says so if it is not there.
        if found or len(self._iris) < len(self._inputs):
            return found or [str(node)]
        raise ValueError(
            f"{where}: {node!r} is not a node of any source. Spell it as its source does."
        )

    def _node_list(self, name: str, nodes: Data) -> Input | None:
        if nodes is None or is_path(nodes):
            return nodes
        iris = [iri for node in node_list(name, nodes) for iri in self._iris_of(node, name)]
        return Table(name, [], [iris])

    def _links(self, name: str, data: Data) -> Input:
        if is_path(data):
            return data
        if is_rdf(data):
            return rdf_graph(name, data)
        if is_frame(data) and "subject_id" in data:
            return table_of(name, data)
        if is_frame(data) and {"id_a", "id_b"} <= set(data.columns):
            # The engine knows the rows of files, and only this knows the caller's own objects.
            if len(self._iris) < len(self._inputs):
                return table_of(name, data)
            answered = _answered(name, data)
            # The key of a review restores the ids that were read as numbers.
            if "key" in data and all(is_frame(source) for _, source in self._named):
                return table_of(name, data)
            data = answered
        rows = [self._link_row(name, link) for link in _link_rows(name, data)]
        cells = [list(column) for column in zip(*rows, strict=True)]
        return Table(engine_name(name), ["subject", "object", "relation"], cells)

    def _link_row(self, name: str, link: dict[str, Hashable]) -> list[object]:
        def end(role: str, place: int) -> str | None:
            if is_missing(link[role]):
                return None
            return self._iris_of(link[role], name, link.get(f"{role}_source"))[place]

        return [end("subject", 0), end("object", -1), first_present(link.get("relation"), "sameAs")]


def _answered(name: str, pairs: Data) -> Data:
    """A frame like review.csv or matches.csv, as one like `MatchResult.links`."""
    if "same" in pairs:
        pairs = pairs[pairs["same"].notna() & (pairs["same"] != "")]
        if pairs.empty:
            raise ValueError(f"{name}: no pair is answered. Fill in its column same with 1 or 0.")
        pairs = pairs.assign(relation=pairs["same"])
    ends = {"id_a": "subject", "id_b": "object"}
    ends |= {"file_a": "subject_source", "file_b": "object_source"}
    return pairs.filter([*ends, "relation"]).rename(columns=ends)


def _link_rows(name: str, data: Data) -> Iterator[dict[str, Hashable]]:
    if is_frame(data) and {"subject", "object"} <= set(data.columns):
        yield from data.to_dict("records")
        return
    rows: Iterable[Any]
    if is_network(data):
        rows = (
            (source, target, first_present(facts.get("relation"), _relation_in(key)))
            for source, target, key, facts in keyed_edges(data)
        )
    elif is_sparse(data):
        rows = zip(*edges_in(name, data), strict=True)
    elif is_frame(data):
        rows = data.itertuples(index=False)
    elif isinstance(data, list | tuple) or (is_array(data) and data.ndim == 2):
        rows = data
    else:
        raise unreadable(name, data, "a path, a graph, a frame or a list of pairs")
    for row in rows:
        if len(row) not in (2, 3):
            raise ValueError(
                f"{name}: {row!r} is not a link. Give two nodes, and maybe a relation."
            )
        yield dict(zip(("subject", "object", "relation"), row, strict=False))


def _relation_in(key: object) -> object:
    return key if RELATION.match(str(key)) else None
