"""Times an R-GCN epoch beside PyG's RGCNConv and beside PyTorch pruned by hand.

    pip install numpy 'torch==2.11.*' torch_geometric
    python bench/rgcn.py                             # the pgx set under $SAMEISH_DATA
    python bench/rgcn.py --generated DIR --gold C0 --peers pruned

DIR is a result of `sameish generate knowledge-graph`. All train on the same cut graph and split.
"""

import argparse
import json
import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


def data_set(generated: Path | None) -> tuple[Path, str, list[Path]]:
    """The graph, the targets' class and the links."""
    if generated:
        target_class = json.loads((generated / "summary.json").read_text())["class"]
        return generated / "graph.nt.zst", target_class, [generated / "links.nt.zst"]
    folder = Path(os.environ.get("SAMEISH_DATA", ROOT.parent / "shared/data")) / "match/pgx"
    if not folder.exists():
        print(f"Skipped: {folder} is absent. Set SAMEISH_DATA, or give --generated.")
        sys.exit()
    links = [folder / "train.nt.gz", folder / "test.nt.gz"]
    return folder / "graph.nt.gz", "http://pgxo.loria.fr/PharmacogenomicRelationship", links


def run_peer(
    peer: str, folder: Path, ours: dict[str, Any], options: argparse.Namespace
) -> tuple[float, int]:
    """Seconds an epoch and peak memory, of the GPU if that is the device."""
    import rgcn_peers
    import torch

    torch.set_num_threads(options.threads)
    problem = rgcn_peers.Problem.read(folder, ours["nodes"], ours["relations"], options.device)
    seconds = rgcn_peers.epoch_seconds(peer, problem, options.peer_epochs)
    if options.device == "cuda":
        return seconds, torch.cuda.max_memory_allocated()
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def compare(gold: str, folder: Path, options: argparse.Namespace) -> None:
    graph, target_class, links = data_set(options.generated)
    command = [ROOT / "build/bench_rgcn_epochs", graph, target_class, options.graph, gold]
    command += [options.device, options.threads, options.epochs, folder, *links]
    ours = json.loads(subprocess.check_output([str(word) for word in command]))
    print(
        f"\n{options.graph}, {gold}: {ours['nodes']:,} nodes, {ours['edges']:,} edges, "
        f"{ours['training_nodes']:,} training nodes; {options.device}, {options.threads} threads"
    )
    print(f"{'':20}{'epoch, ms':>12}{'ratio':>9}{'peak, MB':>10}")

    def row(name: str, seconds: float, peak: int) -> None:
        ratio = seconds / ours["epoch_seconds"]
        print(f"{name:20}{seconds * 1e3:12.2f}{ratio:9.1f}{peak / 1e6:10.0f}", flush=True)

    row("sameish", ours["epoch_seconds"], ours.get("device_bytes") or ours["peak_memory_bytes"])
    for stage, seconds in ours["stage_seconds"].items():
        print(f"  {stage:18}{seconds * 1e3:12.2f}")
    for peer in options.peers:
        # A process each, so that each peak is its own.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            row(peer, *pool.submit(run_peer, peer, folder, ours, options).result())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--generated", type=Path)
    parser.add_argument("--graph", default="G0")
    parser.add_argument("--gold", nargs="+", default=["C0", "C6"])
    parser.add_argument("--peers", nargs="*", choices=["pyg", "pruned"], default=["pyg", "pruned"])
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--epochs", type=int, default=15)
    parser.add_argument("--peer-epochs", type=int, default=3)
    options = parser.parse_args()
    for gold in options.gold:
        with tempfile.TemporaryDirectory() as folder:
            compare(gold, Path(folder), options)


if __name__ == "__main__":
    main()
