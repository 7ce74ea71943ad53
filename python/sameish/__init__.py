"""Finds which nodes of a graph are the same, or belong together.

`match` links the nodes of knowledge graphs or tables, `cluster` groups the nodes of several
networks or feature tables, and `study` cross-validates the R-GCN on gold links.
`apply` adds new nodes to the `Model` of either of the first two. One of `match` can be searched.
`MultilayerClustering` is `cluster` as a scikit-learn estimator.
"""

from typing import TYPE_CHECKING

from . import _blas, _engine  # noqa: F401
from ._apply import apply
from ._apply_result import ApplyResult
from ._cluster_result import ClusterResult
from ._explanation import Explanation
from ._jobs import cluster, match, study
from ._match_result import MatchResult
from ._model import Model
from ._result import Result
from ._results import load
from ._study_result import StudyResult

if TYPE_CHECKING:
    from ._estimator import MultilayerClustering as MultilayerClustering

__version__ = _engine.version()
# Without the estimator, so that `import *` does not need scikit-learn.
__all__ = [
    "ApplyResult",
    "ClusterResult",
    "Explanation",
    "MatchResult",
    "Model",
    "Result",
    "StudyResult",
    "apply",
    "cluster",
    "load",
    "match",
    "study",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> type:
        if name != "MultilayerClustering":
            raise AttributeError(f"module 'sameish' has no attribute {name!r}")
        from ._estimator import MultilayerClustering

        return MultilayerClustering
