"""Spreads a study's folds over a concurrent.futures executor."""

import os
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, wait
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from . import _engine
from ._running import POLL_SECONDS, Job
from ._staging import Staging

PATH_LISTS = ("sources", "with", "links")


def spread_over(executor: Executor, staging: Staging) -> Job:
    # A process pool forks at its first task, and its workers must not inherit a running job.
    executor.submit(os.getpid).result()
    files = {file.name: file.read_bytes() for file in staging.files}

    def portable(path: str | Path) -> str:
        """A staged file by its name in `files`, and any other by its absolute path."""
        return Path(path).name if path in staging.files else str(Path(path).absolute())

    def job(options: dict[str, Any], watch: _engine.Watch) -> None:
        sent = options | {key: [portable(path) for path in options[key]] for key in PATH_LISTS}
        sent |= {"targets": options["targets"] and portable(options["targets"]), "output": None}

        def replies_to(requests: list[str]) -> Iterator[str]:
            pending = {executor.submit(run_fold, sent, files, request) for request in requests}
            try:
                while pending and not watch.stopped():
                    done, pending = wait(pending, POLL_SECONDS, FIRST_COMPLETED)
                    # Finished folds are kept before a failed one ends the study.
                    for future in sorted(done, key=lambda future: future.exception() is not None):
                        yield future.result()
            finally:
                for future in pending:
                    future.cancel()

        _engine.study(options, watch, replies_to)

    return job


def run_fold(options: dict[str, Any], files: dict[str, bytes], request: str) -> str:
    """Runs on a worker."""
    with TemporaryDirectory(prefix="sameish-") as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        here = options | {key: [Path(folder, path) for path in options[key]] for key in PATH_LISTS}
        here["targets"] = options["targets"] and Path(folder, options["targets"])
        return _engine.study_fold(here, request)
