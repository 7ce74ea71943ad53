"""Runs a job on a thread of its own, while the calling one shows progress and hears Ctrl-C."""

import warnings
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from . import _engine
from ._staging import Staging

POLL_SECONDS = 0.1
# A job stops at its next report of progress. One that takes longer winds down in the background.
STOP_SECONDS = 0.5
# From here up through `run` and the job's function, to the user's line.
USER_FRAME = 4

Job = Callable[[dict[str, Any], _engine.Watch], None]


def run(job: Job, options: dict[str, Any], staging: Staging) -> Path:
    """Returns the result folder, which is in `staging` unless the options name an output."""
    options = dict(options)
    shows_progress = options.pop("progress", True)
    options["output"] = options.get("output") or staging.folder / "result"
    watch = _engine.Watch()
    thread = ThreadPoolExecutor(1, "sameish")
    # The job holds on to `staging`, whose files last as long as it does.
    outcome = thread.submit(lambda _: job(options, watch), staging)
    thread.shutdown(wait=False)
    try:
        _follow(outcome, watch, staging, shows_progress)
    finally:
        watch.stop()
        wait([outcome], STOP_SECONDS)
    error = outcome.exception()
    if type(error) in (ValueError, FileNotFoundError) and error is not None:
        raise type(error)(staging.without_folder(str(error))) from None
    outcome.result()
    return Path(options["output"])


def _follow(
    outcome: Future[None], watch: _engine.Watch, staging: Staging, shows_progress: bool
) -> None:
    bar = None
    shown = None
    try:
        while True:
            finished = bool(wait([outcome], POLL_SECONDS).done)
            for message in watch.take_warnings():
                warnings.warn(staging.without_folder(message), stacklevel=USER_FRAME)
            if finished:
                return
            if not shows_progress:
                continue
            stage, done, total = watch.progress()
            if bar is None:
                bar = _progress_bar()
            if shown != (stage, total):
                shown = (stage, total)
                bar.total = total or None
                bar.set_description_str(stage, refresh=False)
                bar.reset()
            bar.update(min(done, total) - bar.n)
    finally:
        if bar is not None:
            bar.close()


def _progress_bar() -> Any:  # noqa: ANN401
    with warnings.catch_warnings():
        # Without ipywidgets, tqdm warns and draws its text bar, which serves as well.
        warnings.simplefilter("ignore")
        from tqdm.auto import tqdm
    return tqdm(leave=False, miniters=0, unit="")
