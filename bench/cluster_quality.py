"""The default method on the labelled sets: beside its peers, choosing K, and under noise.

Usage: cluster_quality.py peers|k|noise
"""

import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import scipy.sparse as sp
from cluster_common import (
    DataSet,
    leiden,
    load_shuffled,
    normalised,
    print_header,
    print_row,
    run_and_score,
    set_names,
)
from sklearn.cluster import SpectralClustering


def ours(data: DataSet, k: object) -> tuple[float, float, float, list[int]]:
    """ACC, NMI, seconds, and the candidates for K."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        arguments = [*data.write(folder), "-k", k]
        summary, scores = run_and_score(arguments, folder / "labels.tsv", folder / "out")
    candidates = [candidate["k"] for candidate in summary.get("k_candidates", [])]
    return scores["acc"], scores["nmi"], summary["seconds"]["total"], candidates


def against_peers() -> None:
    def cells(row: np.ndarray) -> list[str]:
        return [f"{acc:.3f} / {nmi:.3f} | {seconds:.2f}" for acc, nmi, seconds in row]

    print_header("set", "`auto`", "s", "scikit-learn", "s", "leidenalg", "s")
    rows = []
    for name in set_names():
        data = load_shuffled(name)
        start = time.perf_counter()
        layers = data.peer_layers()
        graph_seconds = time.perf_counter() - start
        model = SpectralClustering(
            data.k, affinity="precomputed", eigen_solver="lobpcg", random_state=0
        )
        spectral = model.fit_predict(sum(map(normalised, layers)))
        spectral_seconds = time.perf_counter() - start
        communities, seconds = leiden(layers)
        rows.append(
            np.array(
                [
                    ours(data, data.k)[:3],
                    (*data.score(spectral), spectral_seconds),
                    (*data.score(communities), graph_seconds + seconds),
                ]
            )
        )
        print_row(name, *cells(rows[-1]))
    print_row("mean", *cells(np.mean(rows, axis=0)))


def choosing_k() -> None:
    print_header("set", "true K", "chosen", "runners-up", "ACC", "NMI")
    near = 0
    for name in set_names():
        data = load_shuffled(name)
        acc, nmi, _, (chosen, *others) = ours(data, "auto")
        near += abs(chosen - data.k) <= 1
        print_row(name, data.k, chosen, ", ".join(map(str, others)), acc, nmi)
    print(f"\nWithin one of the truth: {near} of {len(set_names())}")


def under_noise() -> None:
    print_header("set", "ACC", "with two random networks", "with two random views")
    random = np.random.default_rng(1)
    rows = []
    for name in set_names():
        data = load_shuffled(name)
        n = data.nodes
        networks = dict(data.networks)
        for layer in ("noise1", "noise2"):
            ends = random.integers(n, size=(2, 10 * n))
            networks[layer] = sp.csr_matrix((np.ones(10 * n), ends), shape=(n, n))
        views = data.views + [random.normal(size=(n, width)) for width in (5, 50)]
        variants = [
            data,
            DataSet(n, data.views, networks, data.labels),
            DataSet(n, views, data.networks, data.labels),
        ]
        rows.append([ours(variant, data.k)[0] for variant in variants])
        print_row(name, *rows[-1])
    print_row("mean", *np.mean(rows, axis=0))


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)
    {"peers": against_peers, "k": choosing_k, "noise": under_noise}[sys.argv[1]]()
