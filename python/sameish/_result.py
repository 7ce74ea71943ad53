"""What all results share. Frames are made on first use, and files only when asked for."""

from __future__ import annotations

import html
import json
from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _engine, _frames
from ._arrow_export import ArrowTable
from ._data import StrPath
from ._model import Model

if TYPE_CHECKING:
    import pandas as pd


class Report:
    """report.html, for a notebook to show."""

    def __init__(self, page: str, height: int) -> None:
        self._page = page
        self._height = height

    def __repr__(self) -> str:
        return "<Report: a notebook shows it, and save(folder) writes it as report.html>"

    def _repr_html_(self) -> str:
        # The page's links to its own sections would else lead to the notebook's address.
        page = self._page.replace("<head>", '<head><base href="about:srcdoc">', 1)
        # Without allow-same-origin, the page's scripts cannot reach the notebook.
        return (
            '<iframe title="sameish report" sandbox="allow-scripts allow-downloads" '
            f'style="width: 100%; height: {self._height:d}px; border: 0" '
            f'srcdoc="{html.escape(page)}"></iframe>'
        )


class Result:
    """What all results have."""

    def __init__(
        self,
        outcome: _engine.Outcome,
        originals: Mapping[str, Hashable] | None = None,
        numbered: bool = False,
    ) -> None:
        self._outcome = outcome
        self._originals = originals or {}
        self._numbered = numbered
        held = outcome.model()
        self._model = held and Model(held)

    def __getstate__(self) -> dict[str, Any]:
        state = dict(vars(self))
        outcome = state.pop("_outcome")
        return state | {"_files": {name: outcome.content(name) for name in outcome.names()}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._outcome = _engine.Outcome.of(vars(self).pop("_files"))

    @cached_property
    def summary(self) -> dict[str, Any]:
        """summary.json: the options, inputs, counts, times and warnings."""
        return json.loads(self._outcome.content("summary.json"))

    @property
    def model(self) -> Model:
        """What the job learned, for `apply`, if `keep_model` or `save_model` asked for it."""
        model = vars(self).get("_model")
        if model is None:
            raise ValueError("this result has no model. Run its job with keep_model=True.")
        return model

    def save(self, folder: StrPath, *, force: bool = False) -> None:
        """Writes the folder that the command line would, report.html included.

        An earlier result is replaced only with `force`, and anything else never.
        """
        self._outcome.save(folder, force)

    def report(self, height: int = 800) -> Report:
        """The page that `save` writes as report.html, for a notebook. `height` is in pixels."""
        self._require_written("report.html")
        return Report(self._outcome.content("report.html").decode(errors="replace"), height)

    def arrow(self, table: str) -> ArrowTable:
        """One of the result's frames, such as "clusters", as a stream for Polars or DuckDB.

        Its index becomes a column. pyarrow is not needed.
        """
        frames = [
            name
            for name in dir(type(self))
            if isinstance(getattr(type(self), name), cached_property) and name != "summary"
        ]
        if table not in frames:
            raise ValueError(
                f"this result has no table '{table}'. Give one of {', '.join(frames)}."
            )
        return ArrowTable(getattr(self, table))

    def _require_written(self, *files: str) -> None:
        missing = [file for file in files if file in self.summary.get("unwritten", ())]
        if missing:
            stems = " and ".join(f'"{file.partition(".")[0]}"' for file in missing)
            raise ValueError(
                f"this result has no {' and no '.join(missing)}. "
                f"Run match again, and add {stems} to write."
            )

    def _table(self, file: str) -> pd.DataFrame:
        return _frames.table(self._outcome, file)

    def _nodes(self, names: pd.Series) -> pd.Index:
        """The objects that the caller named the nodes by."""
        import pandas as pd

        if self._numbered:
            return pd.Index(names.astype(int))
        if not self._originals:
            return pd.Index(names)
        nodes = [self._originals.get(name, name) for name in names]
        return pd.Index(nodes, name=names.name, tupleize_cols=False)

    def _embedding(self, index: pd.Index) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(_frames.embedding(self._outcome, len(index)), index=index)

    def _headline(self) -> str:
        raise NotImplementedError

    def _overview(self) -> list[pd.DataFrame]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._headline()}>"

    def _repr_html_(self) -> str:
        parts = [f"<p><b>sameish {html.escape(self.summary['job'])}</b>: {self._headline()}</p>"]
        parts += [f"<p>Warning: {html.escape(text)}</p>" for text in self.summary["warnings"]]
        parts += [
            table.to_html(max_rows=30, float_format="{:.3f}".format) for table in self._overview()
        ]
        parts.append(
            "<p><code>.report()</code> shows the report here, and "
            "<code>.save(folder)</code> writes the files and report.html.</p>"
        )
        # The classes keep MathJax from reading "$" in a name as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
