"""The tables that `match` returns."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _engine, _frames
from ._column_types import ColumnTypes
from ._origins import Origins
from ._result import Result

if TYPE_CHECKING:
    import pandas as pd


class MatchResult(Result):
    """The result of `match`. Where a source was in memory, a column names each node's source."""

    _types = ColumnTypes()

    def __init__(
        self,
        outcome: _engine.Outcome,
        origins: Origins | None = None,
        types: ColumnTypes | None = None,
    ) -> None:
        super().__init__(outcome)
        self._types = types or self._types
        self._origins = origins or Origins()

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        # A pickle of release 0.1 has them in a dict.
        if isinstance(state["_origins"], dict):
            self._origins = Origins(state["_origins"])

    @cached_property
    def links(self) -> pd.DataFrame:
        """The new links: `subject`, `relation`, `object`, `confidence`, `reason` and the labels."""
        try:
            table = self._table(_frames.LINKS)
        except IndexError:  # A result that was loaded has its links only in these files.
            self._require_written(_frames.LINKS, "links.nt")
            raise
        return self._restored(table, subject="subject_source", object="object_source")

    @cached_property
    def clusters(self) -> pd.DataFrame:
        """By target: `cluster` and `confidence`."""
        table = self._table("clusters.tsv")
        return self._restored(table, node="source").set_index("node")

    @cached_property
    def candidates(self) -> pd.DataFrame:
        """Each target's `top` best partners: `node`, `rank`, `candidate`, `score`."""
        self._require_written("candidates.tsv")
        if "candidates.tsv" not in self._outcome.names():
            raise ValueError("this result lists no candidates. Run its job with top=10, say.")
        table = self._table("candidates.tsv")
        return self._restored(table, node="node_source", candidate="candidate_source")

    @cached_property
    def embedding(self) -> pd.DataFrame:
        """Of the R-GCN: by target, in the order of `clusters`."""
        self._require_written("embedding.npy")
        if "embedding.npy" not in self._outcome.names():
            raise ValueError('this result has no embedding. Run match with method="rgcn".')
        return self._embedding(self.clusters.index)

    @cached_property
    def records(self) -> pd.DataFrame:
        """The rows of the tables, behind their `cluster`, `file` and `id`."""
        table = self._with_ids(self._values("records.csv", cluster="Int64"), file="id")
        return self._types.restored(table, ours=3)

    @cached_property
    def entities(self) -> pd.DataFrame:
        """By cluster: its number of `records`, and their merged values."""
        table = self._values("entities.csv", cluster="int64", records="int64")
        return self._types.restored(table, ours=2).set_index("cluster")

    @cached_property
    def changes(self) -> pd.DataFrame:
        """Against `previous`: each `change`, its `node` and `other`, `before`, `after`, `cause`."""
        self._require_written("changes.tsv")
        if "changes.tsv" not in self._outcome.names():
            raise ValueError("this result lists no changes. Run match with previous=FOLDER.")
        return self._values("changes.tsv")

    @cached_property
    def fields(self) -> pd.DataFrame:
        """Each field's `kind` and `counterpart`, and what `agreeing` and `differing` weigh."""
        return self._values("fields.tsv", agreeing="float64", differing="float64")

    @cached_property
    def review(self) -> pd.DataFrame:
        """The pairs whose answers would teach most. Fill in `same`, and give it to `links`."""
        table = self._values("review.csv", same="object", confidence="float64")
        return self._with_ids(table, file_a="id_a", file_b="id_b")

    def _values(self, file: str, **dtypes: str) -> pd.DataFrame:
        self._require_written(file)
        if file not in self._outcome.names():
            raise ValueError(
                f"this result has no {file}. Records and entities come of matching tables, "
                'and fields and a review of method="auto".'
            )
        return _frames.values(self._outcome, file, dtypes)

    def _with_ids(self, table: pd.DataFrame, **id_columns: str) -> pd.DataFrame:
        """With the objects that the caller named the rows by."""
        for file_column, id_column in id_columns.items() if self._origins else ():
            table[id_column] = self._origins.of_ids(table[file_column], table[id_column])
        return table

    def _restored(self, table: pd.DataFrame, **source_columns: str) -> pd.DataFrame:
        """With the objects that the caller named the nodes by."""
        for column, source_column in source_columns.items() if self._origins else ():
            table[column], table[source_column] = self._origins.of_names(table[column])
        return table

    def _headline(self) -> str:
        counts = self.summary["counts"]
        return (
            f"{sum(counts['new_links'].values()):,} new links among {counts['targets']:,} targets"
        )

    def _overview(self) -> list[pd.DataFrame]:
        by_relation = self.links.groupby("relation")["confidence"]
        return [by_relation.agg(links="size", confidence="mean"), self.links.iloc[:5, :5]]
