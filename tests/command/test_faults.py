"""Whatever stops a run, its folder is whole or absent, and an earlier result is unharmed."""

import json
import random
import resource
import signal
import subprocess
import time

import pytest


def whole_result(folder):
    """The seed and the files of a folder, which must be those that its summary lists."""
    summary = json.loads((folder / "summary.json").read_text())
    assert {path.name for path in folder.iterdir()} == {*summary["files"], "summary.json"}
    files = {name: (folder / name).read_bytes() for name in summary["files"]}
    return summary["options"]["seed"], files


def start(*words, **options):
    def hear_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    options.setdefault("preexec_fn", hear_interrupts)
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(["sameish", *map(str, words)], **pipes, **options)


@pytest.fixture
def quick(office, tmp_path):
    return ["cluster", office / "contacts.csv", "-k", 3, "-o", tmp_path / "out", "--force"]


@pytest.fixture
def endless(pgx, tmp_path):
    """A run that has begun to work on out."""
    words = ["match", pgx / "graph.ttl", "--links", pgx / "known.ttl", "--method", "rgcn"]
    words += ["--epochs", 10**6, "--patience", 10**6, "-o", tmp_path / "out", "--force"]
    runs = []

    def begin():
        runs.append(start(*words))
        assert "with no --class" in runs[0].stderr.readline()
        return runs[0]

    yield begin
    runs[0].kill()
    runs[0].communicate()


def test_a_hundred_random_kills(command, quick, tmp_path):
    results = {}
    for seed in (0, 1):
        began = time.perf_counter()
        command(*quick, "--seed", seed)
        seconds = time.perf_counter() - began
        results[seed] = whole_result(tmp_path / "out")[1]
    draw, seed, kills = random.Random(0), 1, 0
    while kills < 100:
        with start(*quick, "--seed", 1 - seed) as run:
            time.sleep(draw.uniform(0, seconds))
            run.kill()
            assert run.wait() in (0, -signal.SIGKILL), run.stderr.read()
        kills += run.returncode != 0
        seed, files = whole_result(tmp_path / "out")
        assert files == results[seed]
    command(*quick)
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_an_interrupt_and_a_second_run_leave_the_earlier_result(command, quick, endless, tmp_path):
    command(*quick)
    before = whole_result(tmp_path / "out")
    run = endless()
    assert "another run is writing" in command(*quick, status=2)
    run.send_signal(signal.SIGINT)
    assert run.wait(60) == 130
    assert whole_result(tmp_path / "out") == before
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


@pytest.mark.parametrize("room", [0, 300, 20_000])
def test_a_full_disk(command, quick, tmp_path, room):
    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    command(*quick)
    before = whole_result(tmp_path / "out")
    with start(*quick, "--seed", 1, preexec_fn=fill_disk) as run:
        assert "Free some space" in run.stderr.read()
    assert run.returncode == 1
    assert whole_result(tmp_path / "out") == before
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


@pytest.mark.parametrize("job", ["match", "cluster", "study", "infer"])
def test_an_unwritable_output_is_found_before_any_input_is_read(command, tmp_path, job):
    source = tmp_path / "broken.nt"
    source.write_text("not a triple\n")
    links = ["--links", source] if job == "study" else []
    assert "cannot be written" in command(job, source, *links, "-o", source / "out", status=2)
