"""Frames, arrays and sparse matrices as the engine's tables and matrices, a column at a time."""

from typing import Any

from ._data import Matrix, Table, Texts
from ._given import Data, engine_name, is_array, is_in_arrow, is_missing, is_sparse
from ._names import names_of

LISTS = (list, set, frozenset)


def with_plain_objects(column: Data) -> Data:
    """pandas half knows Arrow's lists: it has no type for some, and makes floats of their items."""
    import pandas as pd

    if isinstance(column.dtype, pd.ArrowDtype) and column.dtype.kind == "O":
        return pd.Series(column.tolist(), dtype=object)
    return column


def cells_of(column: Data) -> list[Any]:
    """Objects whose `str` is what `to_csv` writes, with None for those that are missing."""
    import numpy as np
    import pandas as pd

    if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.categories.dtype.kind in "mMf":
        column = column.astype(column.cat.categories.dtype)
    kind = column.dtype.kind
    column = with_plain_objects(column)
    # One by one, dates would gain a time of day, and narrow floats would gain digits.
    as_text = kind in "mM" or (kind == "f" and getattr(column.dtype, "itemsize", 8) < 8)
    cells = (column.astype(str) if as_text else column).array.astype(object, copy=True)
    cells[np.asarray(column.array.isna())] = None
    listed: list[Any] = cells.tolist()
    if kind == "O" and any(issubclass(of, (*LISTS, np.ndarray)) for of in set(map(type, listed))):
        return list(map(_joined, listed))
    return listed


def packed_cells_of(column: Data) -> list[Any] | Texts:
    """As `cells_of`, but text that pandas keeps in Arrow is not made into objects."""
    import numpy as np

    if not is_in_arrow(column.dtype) or column.empty:
        return cells_of(column)
    texts = column.array.__arrow_array__().cast("large_string").fill_null("").combine_chunks()
    _, offsets, letters = texts.buffers()
    starts = np.frombuffer(offsets, "int64")[texts.offset :][: len(texts) + 1]
    return Texts(starts, np.frombuffer(letters or b"", "uint8"))


def _joined(cell: object) -> object:
    """A list in a cell is its items, with "; " between. An empty one is missing."""
    if not isinstance(cell, LISTS) and not is_array(cell):
        return cell
    given: Any = cell
    items = [str(item) for item in map(_joined, given) if not is_missing(item)]
    return "; ".join(sorted(items) if isinstance(cell, set | frozenset) else items) or None


def table_of(name: str, frame: Data) -> Table:
    """The columns, without the index."""
    header = [str(title) for title in frame.columns]
    return Table(engine_name(name), header, [cells_of(column) for _, column in frame.items()])


def split_column(frame: Data, place: int) -> tuple[Data, Data]:
    """The other columns, and this one. It goes by its place, since two may share a heading."""
    return frame.iloc[:, [at for at in range(frame.shape[1]) if at != place]], frame.iloc[:, place]


def without_blank_rows(frame: Data, ids: Data) -> tuple[Data, list[Any]]:
    """Passes over rows with neither an id nor a value, as a file's reader does.

    `ids` is an index or a column. It comes back as a list, with None for those that are missing.
    """
    import pandas as pd

    objects = ids.astype(object).to_numpy()
    nameless = pd.isna(objects)
    if not nameless.any():
        return frame, objects.tolist()
    ids = pd.Series(objects, dtype=object)
    kept = ~(nameless & frame.isna().all(axis=1).to_numpy())
    return frame[kept], ids.where(~nameless, None)[kept].tolist()


def with_ids_as_text(frame: Data, ids: Data) -> tuple[Data, Data, Data]:
    """As `without_blank_rows`, but the ids come back as two columns: as they are, and as text."""
    import pandas as pd

    if ids.dtype == "int64" or (is_in_arrow(ids.dtype) and not ids.hasnans):
        nodes = pd.Series(ids.array, dtype="int64" if ids.dtype == "int64" else "str", copy=True)
        return frame, nodes, nodes.astype("str")
    frame, objects = without_blank_rows(frame, ids)
    names = names_of(node for node in objects if node is not None)
    return frame, pd.Series(objects), pd.Series(list(map(names.get, objects)), dtype=object)


def is_numeric(frame: Data) -> bool:
    return all(dtype.kind in "biuf" for dtype in set(frame.dtypes))


def floats_of(name: str, array: Data, dtype: str) -> Data:
    """A plain array in row order, with NaN for whatever is missing."""
    import numpy as np

    if array.dtype.kind not in "biufOU":
        raise ValueError(f"{name}: values of type {array.dtype} are not read. Give real numbers.")
    missing = np.ma.getmask(array)
    values = np.asarray(array)
    if array.dtype.kind == "O":
        import pandas as pd

        values = np.where(missing | pd.isna(values), np.nan, values)
    try:
        # What overflows becomes infinite, and the engine says where.
        with np.errstate(over="ignore"):
            values = np.asarray(values, dtype, order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name}: {error}. Give numbers, or words in a frame.") from None
    return np.ascontiguousarray(np.where(missing, np.nan, values)) if missing.any() else values


def matrix_of(name: str, matrix: Data) -> Matrix:
    if matrix.ndim not in (1, 2):
        raise ValueError(f"{name}: the array has {matrix.ndim} dimensions. Give a matrix.")
    if matrix.ndim == 1:
        matrix = matrix.reshape((-1, 1))
    rows, columns = matrix.shape
    if not is_sparse(matrix):
        return Matrix(engine_name(name), rows, columns, floats_of(name, matrix, "float32"))
    if matrix.dtype.kind in "biu":
        matrix = matrix.astype(float)  # Repeated entries add up, past what a narrow type holds.
    matrix = matrix.tocsr(copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    values = floats_of(name, matrix.data, "float32")
    places = matrix.indptr.astype("uintp"), matrix.indices.astype("uint32")
    return Matrix(engine_name(name), rows, columns, values, *places)


def edges_in(name: str, matrix: Data) -> tuple[list[int], list[int]]:
    """The rows and the columns of the entries that are neither 0 nor missing."""
    if is_sparse(matrix):
        entries = matrix.tocoo()
        kept = abs(entries.data) > 0
        return entries.row[kept].tolist(), entries.col[kept].tolist()
    values = floats_of(name, matrix, "float64")
    rows, columns = ((values > 0) | (values < 0)).nonzero()
    return rows.tolist(), columns.tolist()
