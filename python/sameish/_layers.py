"""Stages the inputs of `cluster`: networks and feature tables."""

import itertools
from pathlib import Path

from ._staging import (
    Data,
    Staging,
    StrPath,
    is_array,
    is_frame,
    is_network,
    is_path,
    is_rdf,
    is_sparse,
    unreadable,
)
from ._triples import stage_rdf

ID_COLUMNS = {"id", "node", "name", "sample"}


def is_edge_array(data: Data) -> bool:
    is_pairs = is_array(data) and data.ndim == 2 and data.shape[1] == 2 != data.shape[0]
    return is_pairs and data.dtype.kind in "iuUO"


def stage_network(name: str, data: Data, staging: Staging) -> StrPath:
    if is_path(data):
        return data
    if is_rdf(data):
        return stage_rdf(name, data, staging)
    if is_network(data):
        return _graph(name, data, staging)
    if is_edge_array(data):
        pairs = ([staging.name_of(end) for end in edge] for edge in data.tolist())
        return staging.table(name, ["source", "target"], pairs)
    if is_frame(data):
        return _network_frame(name, data, staging)
    if is_array(data) or is_sparse(data):
        return _matrix(name, data, staging)
    raise unreadable(name, data, "a path, an array, a sparse matrix, a frame or a graph")


def stage_view(name: str, data: Data, staging: Staging, id_column: str | None) -> StrPath:
    if is_path(data):
        return data
    if is_array(data) or is_sparse(data):
        return _matrix(name, data, staging)
    if not is_frame(data):
        raise unreadable(name, data, "a view as a path, an array, a sparse matrix or a frame")
    numbers = data.astype(dict.fromkeys(data.select_dtypes(bool).columns, "Int8"))
    return staging.frame(name, with_id_column(numbers, staging, id_column))


def with_id_column(frame: Data, staging: Staging, id_column: str | None) -> Data:
    """The index names the rows, unless a column is chosen or, beside a plain index, called "id"."""
    import pandas as pd

    if id_column is None and frame.index.name is None and isinstance(frame.index, pd.RangeIndex):
        id_column = next((name for name in frame if str(name).lower() in ID_COLUMNS), None)
    title = id_column or "id"
    if id_column in frame.columns:
        frame = frame.set_index(id_column)
    frame = frame.copy(deep=False)
    names = [staging.name_of(node) for node in frame.index]
    frame.insert(0, title, names, allow_duplicates=True)
    return frame


def _matrix(name: str, matrix: Data, staging: Staging) -> Path:
    import numpy as np

    if is_sparse(matrix):
        from scipy.io import mmwrite

        path = staging.path(name, "mtx")
        mmwrite(path, matrix.astype(np.promote_types(matrix.dtype, np.float32)), symmetry="general")
        return path
    if np.ma.isMaskedArray(matrix):
        matrix = np.ma.filled(matrix.astype(float), np.nan)
    if matrix.dtype == np.float16 or matrix.dtype.kind in "OU":
        matrix = matrix.astype(float)
    path = staging.path(name, "npy")
    np.save(path, matrix, allow_pickle=False)
    return path


def _graph(name: str, graph: Data, staging: Staging) -> Path:
    cell = {node: staging.name_of(node) for node in graph}
    layers = (facts.get("layer", name) for *_, facts in graph.edges(data=True))
    first_layer = str(next(layers, name))
    # An edge of weight 0 only names its ends, which keeps the nodes' order and those without edges.
    nodes = ((text, text, 0, first_layer) for text in cell.values())
    edges = (
        (cell[source], cell[target], facts.get("weight", 1), str(facts.get("layer", name)))
        for source, target, facts in graph.edges(data=True)
    )
    header = ["source", "target", "weight", "layer"]
    return staging.table(name, header, itertools.chain(nodes, edges))


def _network_frame(name: str, frame: Data, staging: Staging) -> Path:
    """An adjacency matrix if its columns are its index, and otherwise an edge list."""
    is_square = len(frame) == frame.shape[1] and set(frame.index) == set(frame.columns)
    if not is_square:
        for _, column in frame.select_dtypes("integer").items():
            staging.originals.update((str(node), node) for node in column.unique().tolist())
        has_header = all(isinstance(column, str) for column in frame.columns)
        return staging.frame(name, frame, header=has_header)
    weights = frame[frame.index].fillna(0).to_numpy(float)
    cells = [staging.name_of(node) for node in frame.index]
    nodes = ((cell, cell, 0) for cell in cells)
    ends = zip(*weights.nonzero(), strict=True)
    edges = ((cells[i], cells[j], float(weights[i, j])) for i, j in ends)
    return staging.table(name, ["source", "target", "weight"], itertools.chain(nodes, edges))
