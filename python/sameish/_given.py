"""Tells what the caller gave, without importing the libraries that it may come from."""

import os
import re
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias, TypeGuard

from ._arrow import arrow_frame
from ._data import StrPath

Data: TypeAlias = Any
"""A path, a NumPy array, a SciPy sparse matrix, a frame, or a NetworkX or rdflib graph."""


def is_path(data: object) -> TypeGuard[StrPath]:
    return isinstance(data, str | os.PathLike)


def is_a(data: object, module: str, *classes: str) -> bool:
    """An instance of a library's class exists only once that library is loaded."""
    library = sys.modules.get(module)
    return library is not None and any(isinstance(data, getattr(library, name)) for name in classes)


def is_array(data: object) -> bool:
    return is_a(data, "numpy", "ndarray")


def is_sparse(data: object) -> bool:
    return is_a(data, "scipy.sparse", "sparray", "spmatrix")


def is_frame(data: object) -> bool:
    return is_a(data, "pandas", "DataFrame")


def is_network(data: object) -> bool:
    return is_a(data, "networkx", "Graph")


def is_igraph(data: object) -> bool:
    return is_a(data, "igraph", "Graph")


def is_rdf(data: object) -> bool:
    return is_a(data, "rdflib", "Graph")


def is_in_arrow(dtype: object) -> bool:
    """Whether this is pandas' type for text, kept by pyarrow: the default from pandas 3 on."""
    return is_a(dtype, "pandas", "StringDtype") and getattr(dtype, "storage", "") == "pyarrow"


def is_missing(value: object) -> bool:
    """None, NaN, NaT or NA."""
    if value is None or value is getattr(sys.modules.get("pandas"), "NA", None):
        return True
    if isinstance(value, str):
        return False
    # An array compares cell by cell, and is not itself missing.
    differs = value != value
    return differs is True or (is_a(differs, "numpy", "bool_") and bool(differs))


def as_pandas(name: str, data: Data) -> Data:
    """Another library's frame or series as a pandas frame, and anything else as it is."""
    # pandas would need pyarrow to give its own frames as a stream.
    if not hasattr(type(data), "__arrow_c_stream__") or is_a(data, "pandas", "DataFrame", "Series"):
        return data
    try:
        return arrow_frame(data)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def node_list(name: str, nodes: Data) -> list[Any]:
    """Takes any iterable, or a frame of one column."""
    nodes = as_pandas(name, nodes)
    if is_frame(nodes) and nodes.shape[1] != 1:
        raise ValueError(f"{name}: this frame has {nodes.shape[1]} columns. Give one, of nodes.")
    listed = nodes.iloc[:, 0].tolist() if is_frame(nodes) else list(nodes)
    refuse_missing_node(name, listed)
    return listed


def refuse_missing_node(name: str, nodes: Iterable[object]) -> None:
    for node in filter(is_missing, nodes):
        raise ValueError(f"{name}: one of its nodes is {node!r}, a missing value. Remove it.")


def keyed(given: Data, stem: str) -> list[tuple[str, Data]]:
    """The items of one input, or of lists or dicts of them. A key names its item, or a number."""

    def items(data: Data) -> Iterator[tuple[str | None, Data]]:
        if isinstance(data, Mapping):
            yield from ((str(key), item) for key, item in data.items())
        elif isinstance(data, list | tuple) or (is_array(data) and data.ndim == 3):
            for item in data:
                yield from items(item)
        elif data is not None:
            yield None, data

    return [(key or f"{stem}{number}", item) for number, (key, item) in enumerate(items(given), 1)]


def named(given: Data, stem: str) -> list[tuple[str, Data]]:
    """The same, with each frame as pandas'."""
    return [(name, as_pandas(name, item)) for name, item in keyed(given, stem)]


def engine_name(name: str) -> str:
    """The engine names data as it would a file."""
    return re.sub(r"[/\0]", "_", name)


def refuse_shared_names(inputs: Iterable[tuple[str, Data]]) -> None:
    names = [engine_name(name) for name, data in inputs if not is_path(data)]
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"two inputs are named '{name}'. Give each a key of its own.")


def unreadable(name: str, data: object, wanted: str) -> ValueError:
    return ValueError(f"{name}: a value of type {type(data).__name__} is not read. Give {wanted}.")


def warn(message: str) -> None:
    """Points at the line that called this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)
