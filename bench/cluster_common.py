"""What the clustering benchmarks share: the data, the command, and the peers.

They need numpy, scipy, scikit-learn, leidenalg, torch and matplotlib.
"""

import gzip
import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse as sp
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import confusion_matrix, normalized_mutual_info_score
from sklearn.neighbors import kneighbors_graph
from sklearn.preprocessing import scale

Json = dict[str, Any]
ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("SAMEISH_DATA", ROOT.parent / "shared" / "data")) / "cluster"


def sameish(*arguments: object) -> Json:
    command = [ROOT / "build" / "sameish", *arguments, "--json", "--quiet", "--force"]
    return json.loads(subprocess.check_output([str(part) for part in command]))


def measure_steps(graph: sp.spmatrix, start: np.ndarray, steps: int, folder: Path) -> Json:
    scipy.io.mmwrite(folder / "graph.mtx", graph)
    np.save(folder / "start.npy", start)
    program = ROOT / "build" / "bench_cluster_steps"
    files = [folder / "graph.mtx", folder / "start.npy"]
    return json.loads(subprocess.check_output([program, *files, str(steps)]))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in cells) + " |")
    sys.stdout.flush()


def print_header(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")


def set_names() -> list[str]:
    if not DATA.is_dir():
        print(f"Skipped: {DATA} is absent. Point SAMEISH_DATA at the evaluation data.")
        sys.exit(0)
    return sorted(path.name for path in DATA.iterdir())


@dataclass
class DataSet:
    """Nodes are numbered from 0, in a shuffled order."""

    nodes: int
    views: list[Any]
    networks: dict[str, Any]
    labels: dict[int, str]

    @property
    def k(self) -> int:
        return len(set(self.labels.values()))

    def write(self, folder: Path) -> list[object]:
        """Returns the arguments that give these files to `sameish cluster`."""
        arguments: list[object] = []
        for name, graph in self.networks.items():
            scipy.io.mmwrite(folder / f"{name}.mtx", graph, symmetry="general")
            arguments.append(folder / f"{name}.mtx")
        for number, view in enumerate(self.views):
            scipy.io.mmwrite(folder / f"view{number}.mtx", view)
            arguments += ["--view", folder / f"view{number}.mtx"]
        rows = "".join(f"{node + 1}\t{label}\n" for node, label in self.labels.items())
        (folder / "labels.tsv").write_text("node\tlabel\n" + rows)
        return arguments

    def score(self, clusters: ArrayLike) -> tuple[float, float]:
        gold = np.unique(list(self.labels.values()), return_inverse=True)[1]
        found = np.unique(np.asarray(clusters)[list(self.labels)], return_inverse=True)[1]
        table = confusion_matrix(gold, found)
        matched = table[linear_sum_assignment(-table)].sum()
        return float(matched / len(gold)), float(normalized_mutual_info_score(gold, found))

    def peer_layers(self) -> list[Any]:
        """20 neighbours by cosine, after tf-idf for sparse views and standardising for others."""
        layers = [graph + graph.T for graph in self.networks.values()]
        for view in self.views:
            points = TfidfTransformer().fit_transform(view) if sp.issparse(view) else scale(view)
            graph = kneighbors_graph(points, 20, metric="cosine")
            layers.append(graph.maximum(graph.T))
        return layers


def load_shuffled(name: str) -> DataSet:
    set_names()
    folder = DATA / name
    views = [scipy.io.mmread(path) for path in sorted(folder.glob("view*.mtx.gz"))]
    edges = []
    for path in folder.glob("edges.tsv.gz"):
        with gzip.open(path, "rt") as file:
            edges = [line.split() for line in file][1:]
    labels = [line.split() for line in (folder / "labels.tsv").read_text().splitlines()[1:]]
    names = [str(row + 1) for row in range(views[0].shape[0])] if views else []
    names += [end for edge in edges for end in edge[:2]] + [node for node, _ in labels]
    names = list(dict.fromkeys(names))
    order = np.random.default_rng(0).permutation(len(names))
    number = {names[old]: new for new, old in enumerate(order)}

    networks = {}
    for layer in sorted({edge[2] for edge in edges}):
        kept = [(number[a], number[b], float(w)) for a, b, s, w in edges if s == layer and a != b]
        rows, columns, weights = zip(*kept, strict=True)
        networks[layer] = sp.csr_matrix((weights, (rows, columns)), shape=(len(names),) * 2)
    views = [(view.tocsr() if sp.issparse(view) else view)[order] for view in views]
    return DataSet(len(names), views, networks, {number[node]: label for node, label in labels})


def run_and_score(arguments: list[object], gold: Path, output: Path) -> tuple[Json, Json]:
    summary = sameish("cluster", *arguments, "-o", output)
    return summary, sameish("evaluate", output, gold)["clusters"]


def normalised(graph: sp.spmatrix) -> sp.spmatrix:
    factors = sp.diags(1 / np.sqrt(np.maximum(np.asarray(graph.sum(1)).ravel(), 1e-12)))
    return factors @ graph @ factors


def leiden(layers: list[Any]) -> tuple[list[int], float]:
    """Multiplex modularity with leidenalg's defaults. The time leaves out making its graphs."""
    import igraph
    import leidenalg

    graphs = []
    for layer in layers:
        upper = sp.triu(layer, 1).tocoo()
        graph = igraph.Graph(layer.shape[0], np.column_stack([upper.row, upper.col]))
        graph.es["weight"] = upper.data.tolist()
        graphs.append(graph)
    start = time.perf_counter()
    kind = leidenalg.ModularityVertexPartition
    clusters, _ = leidenalg.find_partition_multiplex(graphs, kind, weights="weight", seed=0)
    return clusters, time.perf_counter() - start
