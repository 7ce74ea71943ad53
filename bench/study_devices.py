"""Checks that `study` on pgx gives the CPU's scores on a GPU, within the spread between folds.

Usage: study_devices.py [DEVICE]
"""

import json
import subprocess
import sys
import tempfile
from typing import Any

from rgcn import ROOT, data_set


def scores_on(device: str) -> list[dict[str, Any]]:
    graph, target_class, links = data_set(None)
    words = [graph, "--class", target_class, "--graphs", "G0,G5", "--gold", "C2,C6"]
    words += [word for path in links for word in ("--links", path)]
    with tempfile.TemporaryDirectory() as folder:
        words += ["--min-size", "10", "--device", device, "-o", f"{folder}/study"]
        command = [ROOT / "build/sameish", "study", *words, "--json", "--quiet"]
        return json.loads(subprocess.check_output(list(map(str, command))))["scores"]


def main() -> None:
    device = sys.argv[1] if len(sys.argv) > 1 else "cuda"
    differing = 0
    for cpu, other in zip(scores_on("cpu"), scores_on(device), strict=True):
        mean, spread = cpu["mean"]["acc"], cpu["deviation"]["acc"]
        differing += abs(other["mean"]["acc"] - mean) > max(spread, other["deviation"]["acc"])
        task = f"{cpu['gold']} {cpu['graph']} {cpu['algorithm']}"
        print(f"{task:<18} ACC {mean:.3f} ± {spread:.3f}; {device} {other['mean']['acc']:.3f}")
    if differing:
        sys.exit(f"{differing} scores differ by more than the spread between folds")


if __name__ == "__main__":
    main()
