"""The tables that `apply` returns."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import unquote

from . import _engine, _frames
from ._match_result import MatchResult
from ._origins import Origins

if TYPE_CHECKING:
    import pandas as pd


class ApplyResult(MatchResult):
    """The result of `apply`, which lists the nodes that it was given.

    With a model of `match`, it has the tables of that job's result, and `merges`. A saved row is
    named by its id as text. With one of `cluster`, it has `clusters`, `embedding` and `outliers`.
    """

    _positions: pd.Index | None = None

    def __init__(
        self,
        outcome: _engine.Outcome,
        origins: Origins | None = None,
        originals: Mapping[str, Hashable] | None = None,
        positions: pd.Index | None = None,
    ) -> None:
        super().__init__(outcome, origins)
        self._positions = positions
        self._originals = originals or {}

    @cached_property
    def clusters(self) -> pd.DataFrame:
        """By new node: `cluster` and `confidence`.

        Rows that came with no ids keep their frame's index, and `saved_as` has their ids.
        """
        table = self._clusters_by_id()
        if self._positions is None or len(self._positions) != len(table):
            return table
        if table.index.isin(list(self._originals.values())).all():
            return table
        return table.assign(saved_as=table.index).set_axis(self._positions.rename("node"))

    def _clusters_by_id(self) -> pd.DataFrame:
        import numpy as np
        import pandas as pd

        if "sources" not in self.summary:
            return super().clusters
        # Built in one step, since each costs as much as the engine takes for a row.
        columns = _frames.columns(self._outcome, "clusters.tsv")
        rows = self._rows_named(columns.pop("node"))
        ids = pd.Index([row for _, row in rows], name="node", tupleize_cols=False)
        arrays = {name: np.asarray(values) for name, values in columns.items()}
        return pd.DataFrame(arrays | {"source": [source for source, _ in rows]}, ids)

    @cached_property
    def merges(self) -> pd.DataFrame:
        """The saved clusters whose ids are given up: `cluster`, and the one that it goes `into`."""
        return self._table("merges.tsv")

    @cached_property
    def outliers(self) -> pd.DataFrame:
        """By node that fits no cluster: the `reason`."""
        return self._restored(self._table("outliers.tsv"), node="source").set_index("node")

    def _table(self, file: str) -> pd.DataFrame:
        if file not in self._outcome.names():
            raise ValueError(f"a model of {self.summary['fitted_by']} gives no {file}.")
        return super()._table(file)

    def _with_ids(self, table: pd.DataFrame, **id_columns: str) -> pd.DataFrame:
        return table.assign(
            **{column: self._nodes(table[column]) for column in id_columns.values()}
        )

    def _restored(self, table: pd.DataFrame, **source_columns: str) -> pd.DataFrame:
        if self.summary["fitted_by"] == "cluster":
            return table.assign(node=self._nodes(table["node"]))
        if "sources" not in self.summary:
            return super()._restored(table, **source_columns)
        for column, source_column in source_columns.items():
            found = self._rows_named(table[column])
            table = table.assign(
                **{column: [node for _, node in found], source_column: [of for of, _ in found]}
            )
        return table

    def _rows_named(self, names: Iterable[str]) -> list[tuple[str | None, Hashable]]:
        """The source and the id of each."""
        sources = {f"file:{source['file']}": source["name"] for source in self.summary["sources"]}

        def origin(name: str) -> tuple[str | None, Hashable]:
            file, _, row = map(unquote, name.partition("#"))
            source, text = (sources[file], row) if file in sources else (None, name)
            return source, self._originals.get(text, text)

        return list(map(origin, names))

    def _headline(self) -> str:
        counts = self.summary["counts"]
        return f"{counts['new_nodes']:,} new nodes beside {counts['saved_nodes']:,} saved ones"

    def _overview(self) -> list[pd.DataFrame]:
        return [self.clusters.head()]
