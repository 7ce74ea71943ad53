"""The tables that `cluster` returns."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _frames
from ._cells import cell_names
from ._given import is_igraph, is_network
from ._network_objects import set_node_attributes
from ._result import Result

if TYPE_CHECKING:
    import pandas as pd


class ClusterResult(Result):
    """The result of `cluster`."""

    @cached_property
    def clusters(self) -> pd.DataFrame:
        """By node: `cluster`, numbered from 1 by falling size, and `confidence`."""
        table = self._table("clusters.tsv")
        return table.drop(columns="node").set_index(self._nodes(table["node"]))

    @cached_property
    def embedding(self) -> pd.DataFrame:
        """By node, in the order of `clusters`."""
        return self._embedding(self.clusters.index)

    @cached_property
    def levels(self) -> pd.DataFrame:
        """By node: its cluster at each level, coarse to fine, in columns such as `k3` and `k8`."""
        return _frames.levels(self._outcome).set_index(self.clusters.index)

    @cached_property
    def memberships(self) -> pd.DataFrame:
        """Each `node` that a `layer` puts in another `cluster` than all layers together do."""
        table = self._table("memberships.tsv")
        return table.assign(node=self._nodes(table["node"]))

    @cached_property
    def outliers(self) -> pd.DataFrame:
        """By node that fits no cluster: the `reason`."""
        table = self._table("outliers.tsv")
        return table.drop(columns="node").set_index(self._nodes(table["node"]))

    @cached_property
    def changes(self) -> pd.DataFrame:
        """Against `previous`: each `node`, its `change`, and its cluster `before` and `after`."""
        if "changes.tsv" not in self._outcome.names():
            raise ValueError("this result lists no changes. Run cluster with previous=FOLDER.")
        table = self._table("changes.tsv")
        numbers = {end: table[end].replace("", None).astype("Int64") for end in ("before", "after")}
        return table.assign(node=self._nodes(table["node"]), **numbers)

    @cached_property
    def markers(self) -> pd.DataFrame:
        """The features that mark each `cluster`, the largest `effect` first."""
        return self._table("markers.tsv")

    def annotate(self, data: Any, key: str = "sameish") -> None:  # noqa: ANN401
        """Writes the result into a NetworkX or igraph graph, an AnnData or a MuData.

        Nodes, or obs, get the clusters `key` and `key_k3`, `key_k8`... and `key_confidence`. obsm
        gets `X_key`. A node that was not clustered has missing values.
        """
        import pandas as pd

        groups = self.levels.add_prefix(f"{key}_").assign(**{key: self.clusters["cluster"]})
        if is_network(data) or is_igraph(data):
            groups[f"{key}_confidence"] = self.clusters["confidence"]
            set_node_attributes(data, {str(title): groups[title].to_dict() for title in groups})
            return
        cells = pd.Index(cell_names(data))
        if not cells.isin(self.clusters.index).any():
            raise ValueError(
                "none of its cells is in the result. Give the data that was clustered."
            )
        for title, column in groups.items():
            categories = column.astype("category").cat.rename_categories(str)
            data.obs[title] = categories.reindex(cells).array
        data.obs[f"{key}_confidence"] = self.clusters["confidence"].reindex(cells).array
        data.obsm[f"X_{key}"] = self.embedding.reindex(cells).to_numpy()

    @cached_property
    def layers(self) -> pd.DataFrame:
        """By layer: its `kind`, `nodes`, `edges` and the `weight` that it had."""
        return self._table("layers.tsv").set_index("layer")

    @cached_property
    def graph(self) -> pd.DataFrame:
        """The one sparse graph that stands for all layers: `source`, `target`, `weight`."""
        table = self._table("graph.tsv")
        return table.assign(**{end: self._nodes(table[end]) for end in ("source", "target")})

    def _headline(self) -> str:
        counts = self.summary["counts"]
        return f"{counts['nodes']:,} nodes in {counts['clusters']:,} clusters"

    def _overview(self) -> list[pd.DataFrame]:
        by_cluster = self.clusters.groupby("cluster")["confidence"]
        return [self.layers, by_cluster.agg(nodes="size", confidence="mean")]
