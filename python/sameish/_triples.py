"""Stages the inputs of `match` and `study`: graphs, known links and lists of nodes."""

import re
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path
from urllib.parse import quote, unquote

from ._staging import (
    ENCODING,
    Data,
    Staging,
    StrPath,
    is_array,
    is_frame,
    is_network,
    is_path,
    is_rdf,
    is_sparse,
    named,
    unreadable,
)

LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
IRI = re.compile(r'(?:[A-Za-z][A-Za-z0-9+.-]*://|urn:)[^\x00-\x20<>"{}|^`\\]+\Z')
ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\r": r"\r"})


def stage_rdf(name: str, graph: Data, staging: Staging) -> Path:
    """Turtle, so that the graph's prefixes serve for `classes`."""
    parts = graph.store.contexts() if graph.context_aware else [graph]
    # rdflib's order changes from process to process.
    triples = sorted({line for part in parts for line in part.serialize(format="nt").split("\n")})
    prefixes = [f"@prefix {prefix}: <{iri}> ." for prefix, iri in graph.namespaces()]
    return _write_lines(staging.path(name, "ttl"), prefixes + triples)


def _write_lines(path: Path, lines: Iterable[str]) -> Path:
    with path.open("w", encoding=ENCODING, newline="") as file:
        file.writelines(f"{line}\n" for line in lines)
    return path


def _predicate(name: object) -> str:
    text = str(name)
    if IRI.match(text):
        return text
    return LABEL if text == "label" else f"urn:sameish:predicate:{quote(text, safe='')}"


class Sources:
    """The sources of one job, and the IRIs that their nodes have in the engine."""

    def __init__(self, given: Data, staging: Staging, id_columns: Iterable[str] = ()) -> None:
        self._staging = staging
        self._id_columns = [column.lower() for column in id_columns]
        self.origins: dict[str, tuple[str, Hashable]] = {}
        """By the decoded name in the engine: the source, and the object that is the node there."""
        self._iris: dict[str, dict[Hashable, str]] = {}
        self.paths = [self._stage(name, data) for name, data in named(given, "source")]

    def extra_triples(self, given: Data) -> list[StrPath]:
        for name, data in named(given, "with"):
            if not (is_path(data) or is_rdf(data)):
                raise unreadable(name, data, "a path or an rdflib graph")
        return [self._stage(name, data) for name, data in named(given, "with")]

    def links(self, given: Data) -> list[StrPath]:
        if isinstance(given, dict):
            given = list(given.items())
        if isinstance(given, list | tuple) and given and isinstance(given[0], list | tuple):
            return [self._links("links", given)]
        return [self._links(name, data) for name, data in named(given, "links")]

    def node_list(self, name: str, nodes: Data) -> StrPath | None:
        if nodes is None or is_path(nodes):
            return nodes
        iris = (iri for node in nodes for iri in self._iris_of(node, name))
        return _write_lines(self._staging.path(name, "txt"), iris)

    def _stage(self, name: str, data: Data) -> StrPath:
        if is_path(data):
            return data
        if is_rdf(data):
            return stage_rdf(name, data, self._staging)
        if is_frame(data):
            return self._records(name, data)
        if is_network(data):
            return _write_lines(self._staging.path(name, "nt"), self._graph_triples(name, data))
        if is_sparse(data) or is_array(data):
            return _write_lines(self._staging.path(name, "nt"), self._matrix_triples(name, data))
        raise unreadable(name, data, "a path, a graph, a frame or an adjacency matrix")

    def _name_nodes(self, source: str, nodes: Iterable[Hashable]) -> dict[Hashable, str]:
        space = f"urn:sameish:node:{quote(source, safe='')}:"
        iris = self._iris[source] = {}
        for node in nodes:
            text = str(node)
            iris[node] = text if IRI.match(text) else space + quote(text, safe="")
            self.origins[unquote(iris[node])] = (source, node)
        return iris

    def _records(self, name: str, frame: Data) -> Path:
        """Rows are named as on the command line, and failing that by the index."""
        columns = {str(column).lower(): column for column in frame.columns}
        wanted = self._id_columns or ["id"]
        found = [columns[column] for column in wanted if column in columns]
        ids = list(frame[found[0]] if found else frame.index)
        table = frame.drop(columns=found[:1])
        table.insert(0, wanted[0], [self._staging.name_of(node) for node in ids])
        path = self._staging.frame(name, table)
        iris = self._iris[name] = {}
        for node in ids:
            text = str(node).strip()
            iris[node] = text if IRI.match(text) else f"{path.name}#{text}"
            self.origins[unquote(text) if IRI.match(text) else f"file:{iris[node]}"] = (name, node)
        return path

    def _graph_triples(self, name: str, graph: Data) -> Iterator[str]:
        iris = self._name_nodes(name, graph)
        for node, facts in graph.nodes(data=True):
            for key, values in facts.items():
                for value in values if isinstance(values, list | tuple) else [values]:
                    if value is not None:
                        text = str(value).translate(ESCAPES)
                        yield f'<{iris[node]}> <{_predicate(key)}> "{text}" .'
        for source, target, facts in graph.edges(data=True):
            predicate = _predicate(facts.get("predicate", facts.get("layer", "edge")))
            yield f"<{iris[source]}> <{predicate}> <{iris[target]}> ."
            if not graph.is_directed():
                yield f"<{iris[target]}> <{predicate}> <{iris[source]}> ."

    def _matrix_triples(self, name: str, matrix: Data) -> Iterator[str]:
        if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
            raise ValueError(
                f"{name}: a matrix of shape {matrix.shape} is no adjacency matrix. "
                "Give a square one, or records as a pandas frame."
            )
        iris = self._name_nodes(name, range(matrix.shape[0]))
        predicate = _predicate("edge")
        for source, target in zip(*matrix.nonzero(), strict=True):
            yield f"<{iris[source]}> <{predicate}> <{iris[target]}> ."

    def _iris_of(self, node: Hashable, where: str, source: object = None) -> list[str]:
        """What a name can mean, in the order of the sources."""
        searched = [
            iris for name, iris in self._iris.items() if name == source
        ] or self._iris.values()
        found = [iris[node] for iris in searched if node in iris]
        # The engine looks a name up in the files, and says so if it is not there.
        if found or len(self._iris) < len(self.paths):
            return found or [str(node)]
        raise ValueError(
            f"{where}: {node!r} is not a node of any source. Spell it as its source does."
        )

    def _links(self, name: str, data: Data) -> StrPath:
        if is_path(data):
            return data
        if is_rdf(data):
            return stage_rdf(name, data, self._staging)
        if is_frame(data) and "subject_id" in data:
            return self._staging.frame(name, data)
        rows = (self._link_row(name, link) for link in _link_rows(name, data))
        return self._staging.table(name, ["subject", "object", "relation"], rows)

    def _link_row(self, name: str, link: dict[str, Hashable]) -> list[Hashable]:
        subject = self._iris_of(link["subject"], name, link.get("subject_source"))[0]
        object_ = self._iris_of(link["object"], name, link.get("object_source"))[-1]
        return [subject, object_, link.get("relation", "sameAs")]


def _link_rows(name: str, data: Data) -> Iterator[dict[str, Hashable]]:
    if is_frame(data) and {"subject", "object"} <= set(data.columns):
        yield from data.to_dict("records")
        return
    if is_network(data):
        rows = data.edges(data="relation", default="sameAs")
    elif is_sparse(data):
        rows = zip(*data.nonzero(), strict=True)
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
