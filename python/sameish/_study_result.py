"""The tables that `study` returns."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from ._result import Result

if TYPE_CHECKING:
    import pandas as pd


class StudyResult(Result):
    """The result of `study`."""

    @cached_property
    def scores(self) -> pd.DataFrame:
        """results.tsv: a row for each graph, gold clustering, minimum size, algorithm and fold."""
        return self._table("results.tsv")

    @cached_property
    def means(self) -> pd.DataFrame:
        """The mean ACC, ARI, NMI and AMI over the folds."""
        groups = self.scores.groupby(["min_size", "gold", "graph", "algorithm"])
        return groups[["acc", "ari", "nmi", "ami"]].mean()

    @cached_property
    def distances(self) -> pd.DataFrame:
        """Quartiles of the distance between linked test nodes, for each fold and relation."""
        return self._table("distances.tsv")

    def _headline(self) -> str:
        counts = self.summary["counts"]
        return f"{counts['folds']:,} models trained on {counts['targets']:,} targets"

    def _overview(self) -> list[pd.DataFrame]:
        return [self.means]
