"""Spreads the scoring of a table over a concurrent.futures executor."""

import os
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, Executor, wait
from typing import Any

from . import _engine
from ._running import POLL_SECONDS, Job

Replies = Callable[[bytes, list[bytes]], list[bytes]]
ScoringJob = Callable[[dict[str, Any], _engine.Watch, Replies | None], _engine.Outcome]


def scored_by(job: ScoringJob, executor: Executor | None, threads: int | None) -> Job:
    if executor is None:
        return lambda call, watch: job(call, watch, None)
    # A process pool forks at its first task, and its workers must not inherit a running job.
    executor.submit(os.getpid).result()

    def spread(call: dict[str, Any], watch: _engine.Watch) -> _engine.Outcome:
        def replies_to(shared: bytes, requests: list[bytes]) -> list[bytes]:
            parts = [executor.submit(score_part, shared, one, threads or 0) for one in requests]
            try:
                pending = set(parts)
                while pending:
                    if watch.stopped():
                        raise InterruptedError
                    done, pending = wait(pending, POLL_SECONDS, FIRST_EXCEPTION)
                    for part in done:
                        part.result()
                return [part.result() for part in parts]
            finally:
                for part in parts:
                    part.cancel()

        return job(call, watch, replies_to)

    return spread


def score_part(shared: bytes, request: bytes, threads: int) -> bytes:
    """Runs on a worker."""
    return _engine.score_part(shared, request, threads)
