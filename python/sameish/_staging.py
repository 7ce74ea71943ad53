"""Data in memory reaches the engine as temporary files, so it meets the same readers and checks."""

import csv
import os
import re
import shutil
import sys
import tempfile
import weakref
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias, TypeGuard

Data: TypeAlias = Any
"""A path, a NumPy array, a SciPy sparse matrix, a pandas frame, or a NetworkX or rdflib graph."""

StrPath: TypeAlias = str | os.PathLike[str]

# As in io/spreadsheet.hpp: the engine puts an apostrophe before such a cell, and drops it again.
FORMULA = r"'*(?:=|[-+@](?s:.*)[(|!])"
# The byte-order mark overrules `encoding=`, which is meant for the user's own files.
ENCODING = "utf-8-sig"


def is_path(data: object) -> TypeGuard[StrPath]:
    return isinstance(data, str | os.PathLike)


def is_a(data: object, module: str, *classes: str) -> bool:
    """Imports nothing: an instance of a library's class exists only once that library is loaded."""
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


def is_rdf(data: object) -> bool:
    return is_a(data, "rdflib", "Graph")


def named(given: Data, stem: str) -> list[tuple[str, Data]]:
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


def unreadable(name: str, data: object, wanted: str) -> ValueError:
    return ValueError(f"{name}: a value of type {type(data).__name__} is not read. Give {wanted}.")


class Staging:
    """A temporary folder, and the Python objects behind the names that were written there."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="sameish-"))
        self.files: list[Path] = []
        self.originals: dict[str, Hashable] = {}
        weakref.finalize(self, _remove, self.folder, os.getpid())

    def path(self, name: str, extension: str) -> Path:
        """A new file. The engine names a layer or a source after it."""
        stem = re.sub(r"[/\0]", "_", name)
        if any(file.stem == stem for file in self.files):
            raise ValueError(f"two inputs are named '{stem}'. Give each a key of its own.")
        self.files.append(self.folder / f"{stem}.{extension}")
        return self.files[-1]

    def name_of(self, node: Hashable) -> str:
        """The cell that stands for a node."""
        name = str(node)
        if not isinstance(node, str):
            self.originals[name] = node
        return "'" + name if re.match(FORMULA, name) else name

    def table(self, name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Path:
        path = self.path(name, "tsv")
        with path.open("w", encoding=ENCODING, newline="") as file:
            writer = csv.writer(file, delimiter="\t", quoting=csv.QUOTE_NONNUMERIC)
            writer.writerow(header)
            writer.writerows(rows)
        return path

    def frame(self, name: str, frame: Data, header: bool = True) -> Path:
        """Writes the columns, without the index."""
        path = self.path(name, "tsv")
        frame.to_csv(
            path,
            sep="\t",
            index=False,
            header=[str(column) for column in frame.columns] if header else False,
            encoding=ENCODING,
            quoting=csv.QUOTE_NONNUMERIC,
        )
        return path

    def without_folder(self, message: str) -> str:
        for file in sorted(self.files, key=lambda file: -len(file.name)):
            message = message.replace(str(file), file.stem)
        return message


def _remove(folder: Path, owner: int) -> None:
    # A forked worker inherits the object, and the folder is not its own.
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)
