"""The jobs of the command line, as functions."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any, Literal, TypedDict, Unpack

from . import _engine
from ._cells import batch_layer, cell_views, holds_cells, obsp_layer
from ._cluster_result import ClusterResult
from ._data import StrPath
from ._folds import spread_over
from ._given import Data, is_array, is_path, is_sparse, named, node_list, refuse_shared_names
from ._layers import is_edge_array, network_layer, view_layer
from ._match_result import MatchResult
from ._names import shared_names
from ._running import run
from ._scoring import scored_by
from ._sources import Sources
from ._study_result import StudyResult


class RunOptions(TypedDict, total=False):
    seed: int
    threads: int
    device: Literal["cpu", "cuda"]
    format: str
    encoding: str
    separator: str
    sheet: str | Sequence[str]
    skip_bad_lines: bool
    output: StrPath
    force: bool
    progress: bool


class ClusterOptions(RunOptions, total=False):
    gamma1: float
    gamma2: float
    scale: Literal["auto", "none", "standard", "log", "tfidf", "counts"]
    scale_view: Mapping[str, str]
    transpose_view: str | Sequence[str]
    metric: Literal["auto", "cosine", "euclidean"]
    neighbours: int
    edge_weights: Literal["falling", "inverse-distance"]
    transpose: bool
    id: str
    columns: str
    header: bool
    variables: Sequence[str]
    save_model: StrPath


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
    memory: int | str
    scheduler: str
    iri_names: bool | Literal["auto", "yes", "no"]
    encoder: StrPath
    links_per_node: int
    save_model: StrPath


def _column_names(names: str | Iterable[Hashable]) -> list[str]:
    return names.split(",") if isinstance(names, str) else [str(name) for name in names]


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
    ignore: str | Iterable[Hashable] = (),
    key: str | Iterable[Hashable] = (),
    must_agree: str | Iterable[Hashable] = (),
    reference: Data = None,
    compare: str | Mapping[Any, str] | None = None,
    latest: Hashable = None,
    previous: StrPath | None = None,
    write: str | Iterable[str] = (),
    keep_model: bool = False,
    executor: Executor | None = None,
    **options: Unpack[MatchOptions],
) -> MatchResult:
    """Finds the nodes of graphs, or the rows of tables, that are the same or alike.

    Args:
        sources: Paths, rdflib graphs, frames of records, NetworkX graphs (node attributes are
            literals, and an edge may have a `predicate`) or adjacency matrices. One source is
            matched with itself. The keys of a dict name the sources that are in memory. A frame
            is pandas', or any that has `__arrow_c_stream__`.
        links: The known links: paths, rdflib or NetworkX graphs, pairs of nodes with an optional
            relation (False rejects the pair), or a frame such as an earlier result's `links`,
            or its `review` with some of `same` filled in.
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
        ignore: Columns or predicates that are no evidence.
        key: Rows that are equal in any one of these columns are the same.
        must_agree: Different values in any one of these columns forbid a link.
        reference: The source that holds each thing once: its path, its key, or the very object.
            The others are looked up in it, many to one.
        compare: The kinds of columns or predicates where the guess is wrong, as {"zip": "code"}.
        latest: A column of dates or numbers. In `entities`, the record with its greatest wins.
        previous: The folder of an earlier result. Clusters that persist keep their ids, and
            `changes` lists what differs.
        write: The files that the result has, by their stems, as "records"; by default all.
            summary.json and clusters.tsv are always there.
        keep_model: Gives the result a `model` for `apply`. So does `save_model`, which writes it.
        executor: Runs the tasks of tables that are matched in parts, with the same result as
            here under that `memory`. Its workers must see the folder `output`.
        **options: The other flags of `sameish match`, such as `seed`, `threads` and `memory`.
            `output` writes the result folder, and `progress=False` hides the bar.

    Raises:
        ValueError, FileNotFoundError: For bad input, with the command line's message.
    """
    if previous is not None and not is_path(previous):
        raise ValueError("previous: this is no path. Save the result, and give its folder.")
    given = Sources(sources, _column_names(id))
    fields = {"ignore": ignore, "key": key, "must_agree": must_agree}
    kinds = compare if isinstance(compare, Mapping) else {}
    outcome = run(
        scored_by(_engine.match, executor, options.get("threads")),
        given.call(with_, links, targets, only)
        | {role: _column_names(names) for role, names in fields.items()}
        | {"compare": {str(column): str(kind) for column, kind in kinds.items()}}
        | {"keep_model": bool(keep_model)},
        reference=None if reference is None else given.name_of("reference", reference),
        compare=None if isinstance(compare, Mapping) else compare,
        latest=None if latest is None else str(latest),
        previous=previous,
        write=write,
        classes=classes,
        method=method,
        threshold=threshold,
        top=top,
        duplicates=duplicates,
        relations=relations,
        cluster_by=cluster_by,
        infer=infer,
        without=without,
        **options,
    )
    return MatchResult(outcome, given.origins, given.types)


def cluster(
    *networks: Data,
    views: Data = None,
    batch: Data = None,
    k: int | Literal["auto"] = "auto",
    method: Literal[
        "auto", "contrastive", "mean", "projection", "geometric", "learned-graph"
    ] = "auto",
    weights: Sequence[float] | Mapping[str, float] | Literal["equal"] | None = None,
    previous: StrPath | None = None,
    nodes: Iterable[Hashable] | None = None,
    classes: str | Iterable[str] | None = None,
    infer: str | Iterable[str] = "all",
    keep_model: bool = False,
    **options: Unpack[ClusterOptions],
) -> ClusterResult:
    """Groups the nodes that several networks and feature tables share, with no labels.

    Args:
        networks: Paths, NetworkX or igraph graphs (edges may have a `weight`, and a `layer` or a
            key that names one), frames of edges, adjacency matrices (NumPy, SciPy or frames), or
            rdflib graphs with `classes`. The keys of a dict name the layers that are in memory.
        views: Feature tables with a row for each node: a path, a frame, an array or a sparse
            matrix, an AnnData or a MuData, or a list or dict of them. `variables` picks other
            matrices than X, as "layers/counts" or "obsm/X_pca", or a network, as
            "obsp/connectivities".
        batch: The batches whose effect is removed: a column of obs, a series or a dict by node, a
            list with one for each row, or a path.
        k: The number of clusters.
        method: How the layers are merged.
        weights: One for each layer, networks first; or by name, with 1 for the others; or "equal".
            By default they are learned.
        previous: The folder of an earlier result. Clusters that persist keep their numbers, and
            `changes` lists the nodes that came, went or moved.
        nodes: Names for the rows of arrays and sparse matrices; by default 1, 2, 3...
        classes: For RDF, the IRIs or CURIEs of the classes whose instances are clustered.
        infer: For RDF, the inference rules: "all", "none", or a list.
        keep_model: Gives the result a `model` for `apply`. So does `save_model`, which writes it.
        **options: The other flags of `sameish cluster`, such as `seed`, `threads` and
            `neighbours`. `output` writes the result folder, and `progress=False` hides the bar.

    Raises:
        ValueError, FileNotFoundError: For bad input, with the command line's message.
    """
    inputs, tables = named(networks, "network"), named(views, "view")
    tables += [item for item in inputs if holds_cells(item[1])]
    inputs = [item for item in inputs if not holds_cells(item[1])]
    refuse_shared_names(inputs + tables)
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
    row_nodes = [] if nodes is None else node_list("nodes", nodes)
    layers = [network_layer(name, data, options.get("columns")) for name, data in inputs]
    asked = options.get("variables", ())
    asked = [asked] if isinstance(asked, str) else list(asked)
    graphs = [path for path in asked if path.startswith("obsp/")]
    matrices = [path for path in asked if path not in graphs]
    for name, data in tables:
        layers += [obsp_layer(name, data, path) for path in graphs if holds_cells(data)]
    networks_end = len(layers)
    scales = dict(options.get("scale_view", {}))
    for name, data in tables:
        if not holds_cells(data):
            layers.append(view_layer(name, data, options.get("id")))
            continue
        for view in cell_views(name, data, matrices) if matrices or not graphs else ():
            layers.append(view.layer)
            if view.is_embedding and "scale" not in options:
                scales.setdefault(view.name, "none")
    named_rows = [row_nodes, *(layer.nodes for layer in layers[networks_end:])]
    rows: Sequence[Hashable] = next(filter(None, named_rows), ())
    if not rows and unnamed:
        rows = range(1, dict(in_memory)[unnamed[0]].shape[0] + 1)
    batches = batch_layer(batch, [data for _, data in tables if holds_cells(data)], rows)
    spelled = {"scale_view": ",".join(map("=".join, scales.items())) or None}
    by_name = weights.items() if isinstance(weights, Mapping) else ()
    names = shared_names([row_nodes, *(layer.nodes for layer in layers)])
    outcome = run(
        _engine.cluster,
        {
            "networks": [layer.input(names) for layer in layers[:networks_end]],
            "views": [layer.input(names) for layer in layers[networks_end:]],
            "row_names": [names[node] for node in row_nodes],
            "batch": batches and batches.input(names),
            "keep_model": bool(keep_model),
        },
        batch=None if batches else batch,
        k=k,
        method=method,
        weights=",".join(f"{layer}={float(weight)}" for layer, weight in by_name) or weights,
        previous=previous,
        classes=classes,
        infer=infer,
        **{**options, **spelled},
    )
    originals = {name: node for node, name in names.items() if not isinstance(node, str)}
    numbered = nodes is None and 0 < len(unnamed) == len(layers)
    return ClusterResult(outcome, originals, numbered)


def study(
    *sources: Data,
    links: Data = None,
    classes: str | Iterable[str] | None = None,
    targets: StrPath | Iterable[Hashable] | None = None,
    with_: Data = None,
    id: str | Iterable[str] = (),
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
        sources, links, classes, targets, with_, id: As for `match`.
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
    call = Sources(sources, _column_names(id)).call(with_, links, targets)
    outcome = run(
        _study_here if executor is None else spread_over(executor),
        call,
        classes=classes,
        graphs=graphs,
        gold=gold,
        min_size=min_size,
        folds=folds,
        fold=fold,
        **options,
    )
    return StudyResult(outcome)


def _study_here(call: dict[str, Any], watch: _engine.Watch) -> _engine.Outcome:
    return _engine.study(call, watch, None)
