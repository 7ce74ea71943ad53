"""The engine's three forms of data in memory. They mirror sameish/data.hpp, and can be pickled."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

StrPath: TypeAlias = str | os.PathLike[str]


@dataclass
class Texts:
    """A column of text: its UTF-8 in one array, and where each cell starts and the last ends."""

    starts: Any
    letters: Any


@dataclass
class Table:
    name: str
    header: Sequence[object]
    cells: list[Any]
    """Column by column: `Texts`, or a list, where None is missing and all else is its `str`."""


@dataclass
class Graph:
    name: str
    triples: list[tuple[str, ...]]
    """An edge has three terms. An attribute has five, with its language and its datatype."""
    prefixes: dict[str, str] = field(default_factory=dict)


@dataclass
class Matrix:
    name: str
    rows: int
    columns: int
    values: Any
    row_offsets: Any = None
    value_columns: Any = None
    row_names: Sequence[object] = ()
    column_names: Sequence[object] = ()
    names_are_positions: bool = False


Input: TypeAlias = StrPath | Table | Graph | Matrix
