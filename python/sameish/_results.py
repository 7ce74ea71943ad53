"""A result is the files of its folder, held in memory and read into frames on first use."""

from __future__ import annotations

import html
import io
import json
import re
from collections.abc import Hashable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from . import _engine
from ._staging import FORMULA, StrPath

if TYPE_CHECKING:
    import pandas as pd


def read_files(folder: StrPath) -> dict[str, bytes]:
    _engine.require_result_folder(folder)
    listed = json.loads(Path(folder, "summary.json").read_bytes())["files"]
    names = ["summary.json", *(Path(name).name for name in listed)]
    return {name: Path(folder, name).read_bytes() for name in names}


def load(folder: StrPath) -> Result:
    """Reads a result folder that `save` or the command line wrote. Its nodes' names are strings."""
    files = read_files(folder)
    job = json.loads(files["summary.json"])["job"]
    kinds = {"match": MatchResult, "cluster": ClusterResult, "study": StudyResult}
    if job not in kinds:
        raise ValueError(
            f"{folder}: sameish {job} wrote this. Give a result of match, cluster or study."
        )
    return kinds[job](files)


def _iri(term: str) -> str:
    return re.sub(r"\\u(....)", lambda escape: chr(int(escape[1], 16)), term[1:-1])


class Result:
    """What all results have."""

    def __init__(
        self,
        files: dict[str, bytes],
        originals: Mapping[str, Hashable] | None = None,
        numbered: bool = False,
    ) -> None:
        self._files = files
        self._originals = originals or {}
        self._numbered = numbered

    @cached_property
    def summary(self) -> dict[str, Any]:
        """summary.json: the options, inputs, counts, times and warnings."""
        return json.loads(self._files["summary.json"])

    def save(self, folder: StrPath, *, force: bool = False) -> None:
        """Writes the folder that the command line would, report.html included.

        An earlier result is replaced only with `force`, and anything else never.
        """
        _engine.save_result(folder, force, self._files)

    def _table(self, name: str, text_columns: list[str], skiprows: int = 0) -> pd.DataFrame:
        import pandas as pd

        table = pd.read_csv(
            io.BytesIO(self._files[name]),
            sep="\t",
            dtype=dict.fromkeys(text_columns, str),
            na_filter=False,
            skiprows=skiprows,
            encoding_errors="replace",
        )
        for column in table.columns.intersection(text_columns):
            table[column] = table[column].str.replace(f"^'(?={FORMULA})", "", regex=True)
        return table

    def _nodes(self, names: pd.Series) -> pd.Index:
        """The objects that the caller named the nodes by."""
        import pandas as pd

        if self._numbered:
            return pd.Index(names.astype(int))
        if not self._originals:
            return pd.Index(names)
        nodes = [self._originals.get(name, name) for name in names]
        return pd.Index(nodes, name=names.name, tupleize_cols=False)

    def _embedding(self, index: pd.Index) -> pd.DataFrame:
        import numpy as np
        import pandas as pd

        return pd.DataFrame(np.load(io.BytesIO(self._files["embedding.npy"])), index=index)

    def _headline(self) -> str:
        raise NotImplementedError

    def _overview(self) -> list[pd.DataFrame]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._headline()}>"

    def _repr_html_(self) -> str:
        parts = [f"<p><b>sameish {html.escape(self.summary['job'])}</b>: {self._headline()}</p>"]
        parts += [f"<p>Warning: {html.escape(text)}</p>" for text in self.summary["warnings"]]
        parts += [
            table.to_html(max_rows=30, float_format="{:.3f}".format) for table in self._overview()
        ]
        parts.append("<p><code>.save(folder)</code> writes the files and report.html.</p>")
        # The classes keep MathJax from reading "$" in a name as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


class MatchResult(Result):
    """The result of `match`. Where a source was in memory, a column names each node's source."""

    def __init__(
        self, files: dict[str, bytes], origins: Mapping[str, tuple[str, Hashable]] | None = None
    ) -> None:
        super().__init__(files)
        self._origins = origins or {}

    @cached_property
    def links(self) -> pd.DataFrame:
        """The new links: `subject`, `relation`, `object`, `confidence`, `reason` and the labels."""
        name = "mappings.sssom.tsv"
        header_lines = self._files[name].partition(b"\nsubject_id\t")[0].count(b"\n") + 1
        table = self._table(name, ["subject_label", "object_label", "comment"], header_lines)
        # links.nt has the same links in the same order, with their names in full.
        triples = [line.split(" ") for line in self._files["links.nt"].decode().split("\n")[:-1]]
        table = table.assign(
            subject=[_iri(triple[0]) for triple in triples],
            relation=[predicate.partition(":")[2] for predicate in table["predicate_id"]],
            object=[_iri(triple[2]) for triple in triples],
            reason=table["comment"],
        )
        labels = ["subject_label", "object_label"]
        table = table[["subject", "relation", "object", "confidence", "reason", *labels]]
        return self._restored(table, subject="subject_source", object="object_source")

    @cached_property
    def clusters(self) -> pd.DataFrame:
        """By target: `cluster` and `confidence`."""
        table = self._table("clusters.tsv", ["node"])
        return self._restored(table, node="source").set_index("node")

    @cached_property
    def candidates(self) -> pd.DataFrame:
        """Each target's `top` best partners: `node`, `rank`, `candidate`, `score`."""
        if "candidates.tsv" not in self._files:
            raise ValueError("this result lists no candidates. Run match with top=10, say.")
        table = self._table("candidates.tsv", ["node", "candidate"])
        return self._restored(table, node="node_source", candidate="candidate_source")

    @cached_property
    def embedding(self) -> pd.DataFrame:
        """Of the R-GCN: by target, in the order of `clusters`."""
        if "embedding.npy" not in self._files:
            raise ValueError('this result has no embedding. Run match with method="rgcn".')
        return self._embedding(self.clusters.index)

    def _restored(self, table: pd.DataFrame, **source_columns: str) -> pd.DataFrame:
        """With the objects that the caller named the nodes by."""
        for column, source_column in source_columns.items() if self._origins else ():
            found = [self._origins.get(unquote(name), (None, name)) for name in table[column]]
            table = table.assign(
                **{column: [node for _, node in found], source_column: [of for of, _ in found]}
            )
        return table

    def _headline(self) -> str:
        counts = self.summary["counts"]
        return (
            f"{sum(counts['new_links'].values()):,} new links among {counts['targets']:,} targets"
        )

    def _overview(self) -> list[pd.DataFrame]:
        by_relation = self.links.groupby("relation")["confidence"]
        return [by_relation.agg(links="size", confidence="mean"), self.links.iloc[:5, :5]]


class ClusterResult(Result):
    """The result of `cluster`."""

    @cached_property
    def clusters(self) -> pd.DataFrame:
        """By node: `cluster`, numbered from 1 by falling size, and `confidence`."""
        table = self._table("clusters.tsv", ["node"])
        return table.drop(columns="node").set_index(self._nodes(table["node"]))

    @cached_property
    def embedding(self) -> pd.DataFrame:
        """By node, in the order of `clusters`."""
        return self._embedding(self.clusters.index)

    @cached_property
    def layers(self) -> pd.DataFrame:
        """By layer: its `kind`, `nodes`, `edges` and the `weight` that it had."""
        return self._table("layers.tsv", ["layer"]).set_index("layer")

    @cached_property
    def graph(self) -> pd.DataFrame:
        """The one sparse graph that stands for all layers: `source`, `target`, `weight`."""
        table = self._table("graph.tsv", ["source", "target"])
        return table.assign(**{end: self._nodes(table[end]) for end in ("source", "target")})

    def _headline(self) -> str:
        counts = self.summary["counts"]
        return f"{counts['nodes']:,} nodes in {counts['clusters']:,} clusters"

    def _overview(self) -> list[pd.DataFrame]:
        by_cluster = self.clusters.groupby("cluster")["confidence"]
        return [self.layers, by_cluster.agg(nodes="size", confidence="mean")]


class StudyResult(Result):
    """The result of `study`."""

    @cached_property
    def scores(self) -> pd.DataFrame:
        """results.tsv: a row for each graph, gold clustering, minimum size, algorithm and fold."""
        return self._table("results.tsv", [])

    @cached_property
    def means(self) -> pd.DataFrame:
        """The mean ACC, ARI, NMI and AMI over the folds."""
        groups = self.scores.groupby(["min_size", "gold", "graph", "algorithm"])
        return groups[["acc", "ari", "nmi", "ami"]].mean()

    @cached_property
    def distances(self) -> pd.DataFrame:
        """Quartiles of the distance between linked test nodes, for each fold and relation."""
        return self._table("distances.tsv", [])

    def _headline(self) -> str:
        counts = self.summary["counts"]
        return f"{counts['folds']:,} models trained on {counts['targets']:,} targets"

    def _overview(self) -> list[pd.DataFrame]:
        return [self.means]
