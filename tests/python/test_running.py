import gc
import os
import resource
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import sameish


def python(code, *arguments, **options):
    return subprocess.Popen([sys.executable, "-c", code, *arguments], text=True, **options)


@pytest.mark.parametrize(
    ("error", "flags", "options"),
    [
        (FileNotFoundError, ["--view", "absent.csv"], {"views": "absent.csv"}),
        (ValueError, ["-k", "99"], {"k": 99}),
        (ValueError, ["-k", "0"], {"k": 0}),
        (ValueError, ["-k", "many"], {"k": "many"}),
        (ValueError, ["--method", "best"], {"method": "best"}),
        (ValueError, ["--device", "tpu"], {"device": "tpu"}),
        (ValueError, ["--seed", "-1"], {"seed": -1}),
        (ValueError, ["--weights", "1"], {"weights": [1]}),
    ],
)
def test_errors_have_the_command_lines_message(command, office, tmp_path, error, flags, options):
    said = command("cluster", office / "contacts.csv", *flags, "-o", tmp_path / "out", status=2)
    with pytest.raises(error) as raised:
        sameish.cluster(office / "contacts.csv", **options)
    assert said == f"sameish: error: {raised.value}\n"


def test_errors_name_data_in_memory_by_its_argument():
    with pytest.raises(ValueError, match="^genes: the value in row 2, column 1 is infinite"):
        sameish.cluster(views={"genes": np.array([[1, 2], [np.inf, 0], [3, 4]])})
    with pytest.raises(ValueError, match="^network1: a value of type set is not read"):
        sameish.cluster({1, 2})
    with pytest.raises(TypeError, match="unexpected keyword argument 'neighbors'"):
        sameish.cluster(views=np.eye(3), neighbors=2)


def test_no_temporary_file_is_left(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    result = sameish.cluster(views=np.random.default_rng(0).normal(size=(40, 3)), k=2)
    gc.collect()
    assert list(tmp_path.iterdir()) == []
    assert len(result.clusters) == 40


def test_optional_libraries_are_not_imported(office):
    code = """
import sameish, sys
result = sameish.cluster(sys.argv[1])
assert not {"numpy", "pandas"} & set(sys.modules)
assert len(result.clusters) == 12
assert not {"scipy", "networkx", "rdflib", "sklearn"} & set(sys.modules)
"""
    assert python(code, office / "contacts.csv").wait() == 0


def test_progress_shows_and_ctrl_c_stops_an_endless_job(pgx, tmp_path):
    """The bar is drawn by Python while the engine runs, which it could not be under the GIL."""
    code = """
import sameish, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts deaf to it.
try:
    sameish.study(sys.argv[1], links=sys.argv[2], classes=":Relationship", gold="C0",
                  min_size=10, epochs=10**6, patience=10**6, output=sys.argv[3])
except KeyboardInterrupt:
    sys.exit(42)
"""
    files = pgx / "graph.ttl", pgx / "known.ttl", tmp_path / "out"
    with python(code, *files, stderr=subprocess.PIPE) as child:
        try:
            assert any("G0 C0 fold 1" in line and "/1000000" in line for line in child.stderr)
            child.send_signal(signal.SIGINT)
            child.communicate(timeout=120)
        finally:
            child.kill()
    assert child.returncode == 42
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("megabytes", [170, 230, 290])
def test_a_limit_on_address_space_does_not_keep_python_from_ending(megabytes):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))

    plain = {name: value for name, value in os.environ.items() if "NUM_THREADS" not in name}
    words = [sys.executable, "-c", "import os, sameish; print(os.getenv('OPENBLAS_NUM_THREADS'))"]
    done = subprocess.run(words, capture_output=True, preexec_fn=limit, env=plain, timeout=60)
    assert done.stdout == b"None\n" or b"failed to map" in done.stderr


def test_jobs_on_several_threads_agree(office):
    def embed(_):
        return sameish.cluster(office / "contacts.csv", progress=False).embedding

    with ThreadPoolExecutor(4) as threads:
        first, *others = threads.map(embed, range(8))
    assert all(first.equals(other) for other in others)
