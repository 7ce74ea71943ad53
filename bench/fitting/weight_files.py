"""The data files that the library includes."""

from collections.abc import Iterable, Mapping

from scoreboard.files import ROOT, written

HEADING = "// Written by bench/fit.py."


def write_named_weights(file: str, names: Iterable[str], weights: Iterable[float]) -> None:
    lines = (f'{{"{name}", {weight:.2f}F}},' for name, weight in zip(names, weights, strict=True))
    written(ROOT / "src/match" / file, [HEADING, *lines])


def write_members(file: str, constants: Mapping[str, float]) -> None:
    """They must come in the order of their struct."""
    lines = (f".{name} = {value:.2f}F," for name, value in constants.items())
    written(ROOT / "src/match" / file, [HEADING, *lines])
