"""The jobs of the command line, as functions."""

from collections.abc import Hashable, Iterable, Sequence
from concurrent.futures import Executor
from typing import Any, Literal, TypedDict, Unpack

from . import _engine
from ._folds import spread_over
from ._layers import is_edge_array, stage_network, stage_view
from ._results import ClusterResult, MatchResult, StudyResult, read_files
from ._running import run
from ._staging import Data, Staging, StrPath, is_array, is_path, is_sparse, named
from ._triples import Sources


class RunOptions(TypedDict, total=False):
    seed: int
    threads: int
    device: Literal["cpu", "cuda"]
    format: str
    encoding: str
    skip_bad_lines: bool
    output: StrPath
    force: bool
    progress: bool


class ClusterOptions(RunOptions, total=False):
    gamma1: float
    gamma2: float
    scale: Literal["auto", "none", "standard", "log", "tfidf"]
    metric: Literal["auto", "cosine", "euclidean"]
    neighbours: int
    edge_weights: Literal["falling", "inverse-distance"]
    transpose: bool
    id: str
    columns: str
    header: bool
    variables: Sequence[str]


class ModelOptions(RunOptions, total=False):
    triples: bool
    layers: int
    width: int
    bases: int
    rate: float
    epochs: int
    patience: int


class MatchOptions(ModelOptions, total=False):
    thorough: bool
    links_per_node: int


def _listed(value: object) -> list[Any] | None:
    if value is None:
        return None
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _words(value: str | Iterable[str] | None) -> list[str] | None:
    """Takes a list, or a string with commas as on the command line."""
    return value.replace(",", " ").split() if isinstance(value, str) else _listed(value)


def _joined(words: str | Iterable[str]) -> str:
    return words if isinstance(words, str) else ",".join(words)


def match(
    *sources: Data,
    links: Data = None,
    classes: str | Iterable[str] | None = None,
    targets: StrPath | Iterable[Hashable] | None = None,
    only: StrPath | Iterable[Hashable] | None = None,
    with_: Data = None,
    id: str | Iterable[str] = (),
    method: Literal["auto", "rgcn"] = "auto",
    threshold: float | None = None,
    top: int = 0,
    duplicates: bool | Literal["auto", "yes", "no"] = "auto",
    relations: str | Iterable[str] = "all",
    cluster_by: str | Iterable[str] = (),
    infer: str | Iterable[str] = "all",
    without: str | Iterable[str] = (),
    **options: Unpack[MatchOptions],
) -> MatchResult:
    """Finds the nodes of graphs, or the rows of tables, that are the same or alike.

    Args:
        sources: Paths, rdflib graphs, frames of records, NetworkX graphs (node attributes are
            literals, and an edge may have a `predicate`) or adjacency matrices. One source is
            matched with itself. The keys of a dict name the sources that are in memory.
        links: The known links: paths, rdflib or NetworkX graphs, pairs of nodes with an optional
            relation (False rejects the pair), or a frame such as an earlier result's `links`.
        classes: IRIs or CURIEs of the classes whose instances are matched.
        targets: More nodes to match. With neither this nor `classes`, all nodes are.
        only: Seeks just the links that touch these nodes.
        with_: More triples, such as an ontology, that bring no node to match.
        id: The column that names a table's rows. By default that is `id`, or a frame's index.
        method: "auto" weighs all the evidence, and "rgcn" clusters the R-GCN's embedding.
        threshold: The least confidence of a link, by default 0.5. 0 gives each node its best match.
        top: How many `candidates` to list for each node.
        duplicates: Whether a source holds several nodes for one thing.
        relations: The relations of the links that are kept.
        cluster_by: Relations that join clusters, beside sameAs.
        infer: The inference rules: "all", "none", or a list.
        without: Kinds of evidence to leave out.
        **options: The other flags of `sameish match`, such as `seed`, `threads` and `thorough`.
            `output` writes the result folder, and `progress=False` hides the bar.

    Raises:
        ValueError, FileNotFoundError: For bad input, with the command line's message.
    """
    staging = Staging()
    id_columns = id.split(",") if isinstance(id, str) else list(id)
    staged = Sources(sources, staging, id_columns)
    given: dict[str, Any] = {
        "sources": staged.paths,
        "with": staged.extra_triples(with_),
        "links": staged.links(links),
        "class": _listed(classes),
        "targets": staged.node_list("targets", targets),
        "only": staged.node_list("only", only),
        "id": id_columns,
        "method": method,
        "threshold": threshold,
        "top": top,
        "duplicates": ("no", "yes")[duplicates] if isinstance(duplicates, bool) else duplicates,
        "relations": _joined(relations),
        "cluster_by": _joined(cluster_by),
        "infer": _joined(infer),
        "without": _words(without),
        **options,
    }
    return MatchResult(read_files(run(_engine.match, given, staging)), staged.origins)


def cluster(
    *networks: Data,
    views: Data = None,
    k: int | Literal["auto"] = "auto",
    method: Literal[
        "auto", "contrastive", "mean", "projection", "geometric", "learned-graph"
    ] = "auto",
    weights: Sequence[float] | None = None,
    nodes: Iterable[Hashable] | None = None,
    classes: str | Iterable[str] | None = None,
    infer: str | Iterable[str] = "all",
    **options: Unpack[ClusterOptions],
) -> ClusterResult:
    """Groups the nodes that several networks and feature tables share, with no labels.

    Args:
        networks: Paths, NetworkX graphs (edges may have a `weight` and a `layer`), frames of
            edges, adjacency matrices (NumPy, SciPy or pandas), or rdflib graphs with `classes`.
            The keys of a dict name the layers that are in memory.
        views: Feature tables with a row for each node: a path, a frame, an array or a sparse
            matrix, or a list or dict of them.
        k: The number of clusters.
        method: How the layers are merged.
        weights: One for each layer, networks first. By default they are learned.
        nodes: Names for the rows of arrays and sparse matrices; by default 1, 2, 3...
        classes: For RDF, the IRIs or CURIEs of the classes whose instances are clustered.
        infer: For RDF, the inference rules: "all", "none", or a list.
        **options: The other flags of `sameish cluster`, such as `seed`, `threads` and
            `neighbours`. `output` writes the result folder, and `progress=False` hides the bar.

    Raises:
        ValueError, FileNotFoundError: For bad input, with the command line's message.
    """
    staging = Staging()
    inputs, tables = named(networks, "network"), named(views, "view")
    in_memory = [(name, data) for name, data in inputs + tables if not is_path(data)]
    edge_arrays = [name for name, data in inputs if is_edge_array(data)]
    unnamed = [
        name
        for name, data in in_memory
        if (is_array(data) or is_sparse(data)) and name not in edge_arrays
    ]
    if nodes is None and 0 < len(unnamed) < len(in_memory):
        raise ValueError(
            f"{unnamed[0]}: its rows have no names, and other inputs name their nodes. "
            "Say which node each row is, as in nodes=list(graph) or nodes=range(n)."
        )
    given: dict[str, Any] = {
        "inputs": [stage_network(name, data, staging) for name, data in inputs],
        "views": [stage_view(name, data, staging, options.get("id")) for name, data in tables],
        "k": None if k == "auto" else k,
        "method": method,
        "weights": _listed(weights),
        "nodes": None if nodes is None else [staging.name_of(node) for node in nodes],
        "class": _listed(classes),
        "infer": _joined(infer),
        **options,
    }
    files = read_files(run(_engine.cluster, given, staging))
    return ClusterResult(
        files,
        staging.originals,
        numbered=nodes is None and 0 < len(unnamed) == len(inputs + tables),
    )


def study(
    *sources: Data,
    links: Data = None,
    classes: str | Iterable[str] | None = None,
    targets: StrPath | Iterable[Hashable] | None = None,
    with_: Data = None,
    graphs: str | Iterable[str] | None = None,
    gold: str | Iterable[str] | None = None,
    min_size: int | Iterable[int] | None = None,
    folds: int | None = None,
    fold: int | Iterable[int] | None = None,
    executor: Executor | None = None,
    **options: Unpack[ModelOptions],
) -> StudyResult:
    """Cross-validates the R-GCN on a graph and its gold links.

    Args:
        sources, links, classes, targets, with_: As for `match`.
        graphs: "G0" to "G5", or rules joined by "+". By default G0 and G5.
        gold: The gold clusterings, of "C0" to "C6". By default all.
        min_size: Gold clusters of at least these sizes are scored. By default 10, 20 and 50.
        folds: The number of folds, by default 5.
        fold: The folds to test, from 1. By default all.
        executor: Runs the folds, a task each, with the same result as here. Its workers need
            sameish, and must see the same files at the paths given; data in memory is sent along.
        **options: The other flags of `sameish study`, such as `seed` and `epochs`. With `output`,
            a study that was stopped goes on from its finished folds.

    Raises:
        ValueError, FileNotFoundError: For bad input, with the command line's message.
    """
    staging = Staging()
    staged = Sources(sources, staging)
    given: dict[str, Any] = {
        "sources": staged.paths,
        "with": staged.extra_triples(with_),
        "links": staged.links(links),
        "class": _listed(classes),
        "targets": staged.node_list("targets", targets),
        "graphs": _words(graphs),
        "gold": _words(gold),
        "min_size": _listed(min_size),
        "folds": folds,
        "fold": _listed(fold),
        **options,
    }
    job = _study_here if executor is None else spread_over(executor, staging)
    return StudyResult(read_files(run(job, given, staging)))


def _study_here(options: dict[str, Any], watch: _engine.Watch) -> None:
    _engine.study(options, watch, None)
