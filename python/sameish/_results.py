"""Opens a result folder of any job."""

from __future__ import annotations

import json

from . import _engine
from ._apply_result import ApplyResult
from ._cluster_result import ClusterResult
from ._data import StrPath
from ._match_result import MatchResult
from ._result import Result
from ._study_result import StudyResult


def load(folder: StrPath) -> Result:
    """Reads a result folder that `save` or the command line wrote. Its nodes' names are strings."""
    outcome = _engine.Outcome.load(folder)
    job = json.loads(outcome.content("summary.json"))["job"]
    kinds = {
        "match": MatchResult,
        "cluster": ClusterResult,
        "apply": ApplyResult,
        "study": StudyResult,
    }
    if job not in kinds:
        raise ValueError(
            f"{folder}: sameish {job} wrote this. Give a result of match, cluster, apply or study."
        )
    return kinds[job](outcome)
