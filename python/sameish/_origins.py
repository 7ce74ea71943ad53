"""Which of the caller's objects each of the engine's names stands for."""

from __future__ import annotations

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import unquote

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

# As in data/record_names.cpp: a record whose id is an IRI is the node of that name.
RECORD_IRI = re.compile(r'(<)?((?:[^ \t<>"]*://|urn:)[^ \t<>"]*)(?(1)>)\Z')


@dataclass
class RowIds:
    """The ids of a frame's rows: the caller's objects, and the texts that the engine is given."""

    source: str
    table: str
    nodes: pd.Series
    texts: pd.Series

    def names(self, as_node: bool = False) -> pd.Series:
        """As links may spell them, or else as the engine's nodes are named, decoded."""
        texts = self.texts.str.strip(" \t\r\n")
        names = f"{'file:' if as_node else ''}{self.table}.tsv#" + texts
        iris = texts[texts.str.contains(":", regex=False, na=False)].str.extract(RECORD_IRI)[1]
        iris = iris.dropna()
        if not iris.empty:
            names[iris.index] = _decoded(iris) if as_node else iris
        return names

    @cached_property
    def iris(self) -> dict[Hashable, str]:
        return dict(zip(self.nodes.tolist(), self.names().tolist(), strict=True))


class Origins:
    """Works on whole columns, since a frame may have millions of rows."""

    def __init__(self, nodes: Mapping[str, tuple[str, Hashable]] | None = None) -> None:
        self.nodes = dict(nodes or {})
        """Of graphs, by the decoded name in the engine: the source, and the node there."""
        self.rows: list[RowIds] = []

    def __bool__(self) -> bool:
        return bool(self.nodes or self.rows)

    def of_names(self, names: pd.Series) -> tuple[pd.Series, pd.Series]:
        """The nodes and their sources. A name that is not the caller's stays as it is."""
        places = self._places(_decoded(names))
        return self._taken("node", places, names), self._taken("source", places, None)

    def of_ids(self, files: pd.Series, ids: pd.Series) -> pd.Series:
        places = self._places("file:" + files + ".tsv#" + ids)
        unfound = places < 0
        if unfound.any():
            places[unfound] = self._places(_decoded(ids[unfound]))
        return self._taken("node", places, ids)

    @cached_property
    def _all(self) -> pd.DataFrame:
        import pandas as pd

        graphs = [(name, source, node) for name, (source, node) in self.nodes.items()]
        parts = [pd.DataFrame(graphs, columns=["name", "source", "node"])] if graphs else []
        for ids in self.rows:
            names = ids.names(as_node=True)
            parts.append(pd.DataFrame({"name": names, "source": ids.source, "node": ids.nodes}))
        if len({part["node"].dtype for part in parts}) > 1:
            parts = [part.astype({"node": object}) for part in parts]
        return pd.concat(parts, ignore_index=True)

    def _places(self, names: pd.Series) -> np.ndarray:
        """-1 for a name that is not known."""
        import numpy as np
        import pandas as pd

        known = self._all["name"]
        # A result mostly lists the rows as they were given.
        if known.array.equals(names.array):
            return np.arange(len(known))
        known = known.drop_duplicates(keep="last")
        return np.append(known.index, -1)[pd.Index(known).get_indexer(pd.Index(names))]

    def _taken(self, column: str, places: np.ndarray, others: pd.Series | None) -> pd.Series:
        taken = self._all[column].take(places).reset_index(drop=True)
        if (places < 0).any():
            taken = taken.astype(object).where(places >= 0, others)
        return taken.infer_objects()


def _decoded(names: pd.Series) -> pd.Series:
    is_encoded = names.str.contains("%", regex=False, na=False)
    return names.mask(is_encoded, names[is_encoded].map(unquote)) if is_encoded.any() else names
