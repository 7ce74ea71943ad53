"""The contrastive objective in plain PyTorch: the tests' oracle, and the timings' peer."""

import math

import torch
from torch import Tensor


def similarity(a: Tensor, b: Tensor) -> Tensor:
    squares = (a * a).sum(1)[:, None] + (b * b).sum(1)[None, :] - 2 * a @ b.T
    return torch.sigmoid(-squares)


def constrained(free: Tensor) -> Tensor:
    nodes, k = free.shape
    factor = torch.linalg.cholesky(free.T @ free, upper=True)
    whitened = torch.linalg.solve_triangular(factor, free, upper=True, left=False)
    return math.sqrt(nodes * min(1, 5 / k)) * whitened


def objective(free: Tensor, graph: Tensor, groups: Tensor | None = None) -> tuple[Tensor, ...]:
    """The total, the contrastive term, R_eff and R_com. `groups` gives each node its landmark."""
    nodes, k = free.shape
    z = constrained(free)
    sims = induced = to_landmarks = similarity(z, z)
    if groups is not None:
        # The landmark form by its definition: the N x N graph of the nodes' landmarks.
        member = torch.nn.functional.one_hot(groups).to(z.dtype)
        quantised = member @ (member.T @ z / member.sum(0)[:, None])
        induced, to_landmarks = similarity(quantised, quantised), similarity(z, quantised)
    denominators = to_landmarks.exp().sum(1) - math.exp(0.5)
    contrast = (graph.sum(1) * denominators.log()).sum() - (graph * sims).sum()
    values = torch.linalg.eigvalsh(torch.diag(induced.sum(1)) - induced)
    resistance = (1 / values[k:].clamp(min=1e-3)).sum()
    community = (values[:k] ** 2).sum()
    total = contrast + 0.1 * nodes / 500 * resistance + 100 * 500 / nodes * community
    return total, contrast, resistance, community
