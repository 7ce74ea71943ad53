"""A result's tables: typed from the engine where it is fresh, and else read from its files."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from . import _engine
from ._given import is_in_arrow

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

LINKS = "mappings.sssom.tsv"
WHOLE = {"cluster", "into", "rank", "nodes", "edges", "min_size", "fold", "epochs", "links"}
REAL = {"confidence", "score", "weight", "acc", "ari", "nmi", "ami", "epoch_seconds"}
REAL |= {"min", "q1", "median", "q3", "max", "effect", "mean_inside", "mean_outside"}
AS_TEXT: dict[str, Any] = {
    "dtype": "str",
    "keep_default_na": False,
    "na_values": [""],
    "encoding_errors": "replace",
}
BLOCK_BYTES = 2**31 - 1  # pyarrow refuses a row that is longer than its block.
# As in io/tables/spreadsheet.cpp: the engine puts an apostrophe before such a cell.
NUMBER = r"[-+][0-9]+(?:[.,][0-9]*)?[eE][-+]?[0-9]+\Z"
HANDLE = r"@(?![A-Za-z]{0,3}[0-9]+\Z)[\w.\x80-\U0010ffff]*\Z"
SIGNED = rf"(?!{NUMBER}|{HANDLE})[-+@\uff0b\uff0d\uff20](?s:.*)(?:[(|!]|[^\W\d_])"
FORMULA = re.compile(rf"^'(?='*[\x00- ]*(?:[=\uff1d]|{SIGNED}))")


def columns(outcome: _engine.Outcome, file: str) -> dict[str, Any]:
    import numpy as np
    import pandas as pd

    given = outcome.columns(file)
    if given is None:
        given = _read_links(outcome) if file == LINKS else _read(outcome.content(file))

    def array(name: str, values: Any) -> Any:  # noqa: ANN401
        dtype = "int64" if name in WHOLE else "float64" if name in REAL else "str"
        if isinstance(values, bytearray):
            return np.frombuffer(values, dtype)
        return pd.Series(values, dtype=dtype)

    return {name: array(name, values) for name, values in given.items()}


def table(outcome: _engine.Outcome, file: str) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(columns(outcome, file))


def values(outcome: _engine.Outcome, file: str, dtypes: dict[str, str]) -> pd.DataFrame:
    """A file that holds the user's values. They stay text, and an empty cell is missing."""
    content = outcome.content(file)
    read = _texts_in(content, "," if file.endswith(".csv") else "\t")
    return unguarded(read, read.columns.difference(list(dtypes)) if b"'" in content else ()).astype(
        dtypes
    )


def _texts_in(content: bytes, separator: str) -> pd.DataFrame:
    import pandas as pd

    text = pd.api.types.pandas_dtype("str")
    rows = 0 if is_in_arrow(text) else None
    read = pd.read_csv(io.BytesIO(content), sep=separator, nrows=rows, **AS_TEXT)
    if rows is None:
        return read
    # pandas would make an object of each cell on its way into Arrow, in five times the time.
    from pyarrow import csv

    table = csv.read_csv(
        io.BytesIO(content if content.isascii() else content.decode(errors="replace").encode()),
        csv.ReadOptions(column_names=read.columns, skip_rows_after_names=1, block_size=BLOCK_BYTES),
        csv.ParseOptions(delimiter=separator, newlines_in_values=True),
        csv.ConvertOptions(
            column_types=dict.fromkeys(read.columns, "large_string"),
            null_values=[""],
            strings_can_be_null=True,
        ),
    )
    return table.to_pandas(types_mapper=lambda _: text)


def unguarded(read: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    """Takes the apostrophes that keep a spreadsheet from running a cell off these columns."""
    for name in names:
        guarded = read[name].str.startswith("'", na=False)
        if guarded.any():
            read.loc[guarded, name] = read.loc[guarded, name].replace(FORMULA, "", regex=True)
    return read


def levels(outcome: _engine.Outcome) -> pd.DataFrame:
    """Without the column of nodes, which are those of clusters.tsv."""
    import pandas as pd

    columns = _read(outcome.content("levels.tsv"))
    return pd.DataFrame(columns).drop(columns="node").astype("int64")


def embedding(outcome: _engine.Outcome, rows: int) -> np.ndarray:
    import numpy as np

    columns = outcome.columns("embedding.npy")
    if columns is None:
        return np.load(io.BytesIO(outcome.content("embedding.npy")))
    return np.frombuffer(columns["float32"], "float32").reshape(rows, -1 if rows else 0)


def _read(content: bytes) -> dict[str, Any]:
    import pandas as pd

    # Numbers are read as text, since the parser of older pandas can miss a float's last digit.
    read = pd.read_csv(
        io.BytesIO(content), sep="\t", dtype=object, na_filter=False, encoding_errors="replace"
    )
    return {
        name: column if name in WHOLE | REAL else column.str.replace(FORMULA, "", regex=True)
        for name, column in read.items()
    }


def _read_links(outcome: _engine.Outcome) -> dict[str, Any]:
    content = outcome.content(LINKS)
    mappings = _read(content[content.index(b"\nsubject_id\t") + 1 :])
    # links.nt has the same links in the same order, with their names in full.
    lines = outcome.content("links.nt").decode(errors="replace").split("\n")[:-1]
    triples = [line.split(" ") for line in lines]
    return {
        "subject": [_iri(triple[0]) for triple in triples],
        "relation": [predicate.partition(":")[2] for predicate in mappings["predicate_id"]],
        "object": [_iri(triple[2]) for triple in triples],
        "confidence": mappings["confidence"],
        "reason": mappings["comment"],
        "subject_label": mappings["subject_label"],
        "object_label": mappings["object_label"],
    }


def _iri(term: str) -> str:
    return re.sub(r"\\u(....)", lambda escape: chr(int(escape[1], 16)), term[1:-1])
