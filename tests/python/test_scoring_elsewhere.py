import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from distributed import Client, LocalCluster

import sameish


@pytest.fixture(scope="module")
def tables(people):
    first, second = (pd.read_csv(people / name) for name in ("a.csv", "b.csv"))
    return {"a": first, "b": second[40:]}, second[:40]


class Wrapped:
    """Passes the scoring's tasks on to an executor, and the second through `change`."""

    def __init__(self, executor, change):
        self.executor, self.change, self.tasks = executor, change, 0

    def submit(self, *task):
        self.tasks += len(task) > 1
        return self.executor.submit(*(self.change(*task) if self.tasks == 2 else task))


def assert_same(result, expected):
    assert len(expected.links) > 20
    for table in ("links", "clusters", "review"):
        pd.testing.assert_frame_equal(
            getattr(result, table), getattr(expected, table), check_exact=True
        )


def test_dask_gives_the_local_result_also_when_a_worker_is_killed(tables, tmp_path):
    def deadly(mark, function, *arguments):
        try:
            mark.touch(exist_ok=False)
        except FileExistsError:
            return function(*arguments)
        os.kill(os.getpid(), signal.SIGKILL)

    sources, today = tables
    local = sameish.match(sources, keep_model=True)
    settings = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **settings) as cluster, Client(cluster) as client:
        added = sameish.apply(local.model, today, executor=client.get_executor())
        before = set(client.run(os.getpid).values())
        killing = Wrapped(client.get_executor(), lambda *task: (deadly, tmp_path / "dead", *task))
        survived = sameish.match(sources, executor=killing)
        assert len(before - set(client.run(os.getpid).values())) == 1
    assert_same(survived, local)
    assert_same(added, sameish.apply(local.model, today))


@pytest.mark.parametrize("job", ["match", "apply"])
def test_a_workers_error_is_the_callers(tables, tmp_path, job):
    sources, today = tables
    given = [sources] if job == "match" else [sameish.match(sources, keep_model=True).model, today]
    with ThreadPoolExecutor(1) as thread, pytest.raises(ZeroDivisionError):
        failing = Wrapped(thread, lambda *_: (divmod, 1, 0))
        getattr(sameish, job)(*given, executor=failing, output=tmp_path / "out")
    assert not (tmp_path / "out").exists()
