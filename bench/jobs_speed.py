"""Times every job through the command and through Python, on small and on large generated inputs.

python bench/jobs_speed.py                      # 100 and 100,000 rows or nodes
python bench/jobs_speed.py cluster --sizes 1000 # the jobs whose names have that word

Each run is a process of its own, so start-up and imports count. Python gets the same files, and
returns one frame where the command writes all files. A job with no function runs as `python -m
sameish`. Two jobs are capped, since they would take minutes: `study` runs ten epochs of one fold,
and `match` on a graph links only the generator's targets, which are one node in 230.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from ontologies_growth import write_pair
from scoreboard.files import ROOT, written
from scoreboard.markdown import print_header, print_row
from scoreboard.runner import BINARY, sameish

NODES_AT_SCALE_ONE = 11_800_000
TARGETS = "http://example.org/kg/schema/Relationship"
GRAPH, LINKS = "graph/graph.nt.zst", "graph/links.nt.zst"
VIEWS = [f"features/view{number}.tsv" for number in (1, 2, 3)]


class Job(NamedTuple):
    name: str
    command: str
    call: str = ""


def jobs(size: int) -> list[Job]:
    views = " ".join(f"--view {view}" for view in VIEWS)
    graph = f"{GRAPH} --links {LINKS} --class {TARGETS}"
    graph_call = f"{GRAPH!r}, links={LINKS!r}, classes={TARGETS!r}"
    return [
        Job("match, table", "match saved.csv -o out", "match('saved.csv').links"),
        Job("match, graph", f"match {graph} -o out", f"match({graph_call}).links"),
        Job("match, ontologies", "match 0.ttl 1.ttl -o out", "match(['0.ttl', '1.ttl']).links"),
        Job(
            "cluster, networks",
            "cluster networks/edges.tsv -o out",
            "cluster('networks/edges.tsv').clusters",
        ),
        Job(
            "cluster, networks, -k",
            "cluster networks/edges.tsv -k 5 -o out",
            "cluster('networks/edges.tsv', k=5).clusters",
        ),
        Job("cluster, features", f"cluster {views} -o out", f"cluster(views={VIEWS}).clusters"),
        Job(
            "cluster, features, -k",
            f"cluster {views} -k 5 -o out",
            f"cluster(views={VIEWS}, k=5).clusters",
        ),
        Job("apply, 1% more", "apply model new.csv -o out", "apply('model', 'new.csv').links"),
        Job(
            "search for one",
            "apply model one.csv --top 5 -o out",
            "Model.load('model').search('maria smith')",
        ),
        Job("explain", "explain model r1 r2", "Model.load('model').explain('r1', 'r2')"),
        Job("export", "export result --to graphml -o out.graphml"),
        Job("evaluate", "evaluate result table/links.csv"),
        Job("infer", f"infer {GRAPH} -o out.nt"),
        Job("inspect", f"inspect {GRAPH}"),
        Job(
            "study",
            f"study {graph} --graphs G0 --gold C0 --min-size 3 --folds 3 --fold 1 "
            "--epochs 10 -o out",
            f"study({graph_call}, graphs='G0', gold='C0', min_size=3, folds=3, fold=1, "
            "epochs=10).means",
        ),
        Job("generate", f"generate records --rows {size} -o out"),
    ]


def write_inputs(size: int) -> None:
    sameish("generate", "records", "--rows", size, "-o", "table")
    scale = max(size / NODES_AT_SCALE_ONE, 1e-5)  # The smallest graph has 345 nodes.
    sameish("generate", "knowledge-graph", "--scale", f"{scale:f}", "-o", "graph")
    sameish("generate", "multilayer", "--nodes", size, "-o", "networks")
    sameish("generate", "multilayer", "--nodes", size, "--model", "gaussian", "-o", "features")
    write_pair(size // 2, Path())
    header, *rows = Path("table/records.csv").read_text(encoding="utf-8").splitlines()
    new = max(1, size // 100)
    for name, part in ("saved", rows[:-new]), ("new", rows[-new:]), ("one", rows[-1:]):
        written(Path(f"{name}.csv"), [header, *part])
    sameish("match", "saved.csv", "--save-model", "model", "-o", "result")


def cost_of(*words: object) -> list[str]:
    """Seconds by the clock and of the processor, and the peak in megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, words)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    assert process.stderr
    messages = process.stderr.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(messages)
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return [f"{seconds:.2f}", f"{cpu_seconds:.2f}", f"{usage.ru_maxrss * 1024 / 1e6:.0f}"]


def print_job(job: Job, size: int) -> None:
    words = [*job.command.split(), "--force", "--quiet"]
    python = ["-m", "sameish", *words]
    if job.call:
        python = ["-c", f"import sameish; sameish.{job.call}"]
    print_row(job.name, f"{size:,}", *cost_of(BINARY, *words), *cost_of(sys.executable, *python))


def compile_imports(folder: Path) -> None:
    """pip compiles what it installs. The tests' environment is not, and imports would be slow."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.update(PYTHONPATH=str(ROOT / "build/python"), PYTHONPYCACHEPREFIX=str(folder))
    cost_of(sys.executable, "-c", "import pandas, scipy.sparse, sameish.__main__")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("word", nargs="?", default="")
    parser.add_argument("--sizes", nargs="+", type=int, default=[100, 100_000])
    options = parser.parse_args()
    print_header("job", "size", "s", "CPU s", "MB", "Python: s", "CPU s", "MB")
    with tempfile.TemporaryDirectory() as scratch:
        compile_imports(Path(scratch))
        for size in options.sizes:
            os.chdir(tempfile.mkdtemp(dir=scratch))
            # A child's peak starts from its parent's, so this process has to stay small.
            with ProcessPoolExecutor(1) as writer:
                writer.submit(write_inputs, size).result()
            for job in jobs(size):
                if options.word in job.name:
                    print_job(job, size)


if __name__ == "__main__":
    main()
