"""Adds new nodes to a saved model."""

from collections.abc import Hashable, Iterable, Sequence
from concurrent.futures import Executor
from typing import Any, Unpack

from . import _engine
from ._apply_result import ApplyResult
from ._cells import cell_views, holds_cells
from ._data import Input, Matrix, StrPath, Table
from ._given import Data, is_frame, is_path, is_rdf, named, node_list, refuse_shared_names
from ._jobs import RunOptions
from ._layers import network_layer, new_view_layer, view_layer
from ._model import Model
from ._names import id_text, names_of, shared_names, whole
from ._running import run
from ._sources import Sources
from ._tables import split_column, table_of, without_blank_rows


def apply(
    model: Model | StrPath,
    *inputs: Data,
    views: Data = None,
    links: Data = None,
    as_: str | None = None,
    nodes: Iterable[Hashable] | None = None,
    id: str | None = None,
    variables: Sequence[str] = (),
    save_model: StrPath | None = None,
    keep_model: bool = False,
    replace: bool = False,
    top: int | None = None,
    remove: Data = None,
    executor: Executor | None = None,
    **options: Unpack[RunOptions],
) -> ApplyResult:
    """Adds new nodes to what `match` or `cluster` learned, and keeps its cluster ids.

    Args:
        model: A result's `model`, or the file of one.
        inputs: Sources as for `match`, or networks as for `cluster`. A frame's rows are named by
            the saved column of ids, or else by its index. An index of whole numbers that has no
            name holds positions, and its rows replace no saved ones.
        views: For a model of `cluster`: any of its views, for the new nodes.
        links: For a model of `match`: links to obey and to keep, in any form that it takes.
        as_: The saved source that the inputs join. By default, the one that they look like.
        nodes, id, variables: For a model of `cluster`, as there. Without `nodes`, the rows of
            arrays are numbered on from the saved nodes.
        save_model: Writes the model with the new nodes in it.
        keep_model: Gives the result that model as `model`, with no file.
        replace: Lets rows replace the saved ones of their ids, however unlike those they are.
        top: Lists so many saved nodes for each given one, as the result's `candidates`.
        remove: The ids of nodes to take out, a path to a list of them, or an rdflib graph of
            triples. Keep or save the model, or this changes nothing.
        executor: As for `match`. A batch is one task, which is run here.
        **options: The other flags of `sameish apply`. `output` writes the result folder.

    Raises:
        ValueError, FileNotFoundError: For bad input, with the command line's message.
    """
    opened = model if isinstance(model, Model) else Model.load(model)
    call: dict[str, Any] = {"model": opened._held, "keep_model": keep_model}
    call["remove"] = [] if remove is None else [_removal(remove)]
    origins = None
    if opened.job == "match":
        given = _NewSources(inputs, opened._held.id_columns())
        made = given.call(None, links, None)
        call |= {"inputs": made["sources"], "links": made["links"]}
        call["views"] = [view_layer(*item, id).input({}) for item in named(views, "view")]
        origins, originals = given.origins, given.row_ids
    else:
        if links is not None:
            raise ValueError("a model of cluster has no links. Leave out links.")
        call["links"] = []
        call["inputs"], call["views"], originals = _new_layers(inputs, views, nodes, id, variables)
    own = {"save_model": save_model, "replace": replace, "top": top, "as": as_}
    outcome = run(_engine.apply, call, **own, **options)
    return ApplyResult(outcome, origins, originals, _positions([*inputs, views]))


def _removal(given: Data) -> Input:
    if is_path(given):
        return given
    if is_rdf(given):
        return Sources([given], ()).call(None, None, None)["sources"][0]
    return Table("remove", ["id"], [[id_text(node) for node in node_list("remove", given)]])


def _positions(inputs: Data) -> Data:
    """The index of a lone frame, if that has no name. The model may know its rows otherwise."""
    frames = [data for _, data in named(inputs, "input")]
    if not frames or not all(map(is_frame, frames)):
        return None
    first, *others = (frame.dropna(how="all").index for frame in frames)
    return first if first.name is None and all(map(first.equals, others)) else None


class _NewSources(Sources):
    """The engine names the rows, since only it knows which saved source they join."""

    def __init__(self, given: Data, saved_ids: Sequence[str]) -> None:
        self.row_ids: dict[str, Hashable] = {}
        self._saved_ids = saved_ids
        super().__init__(given, ())

    def _records(self, name: str, frame: Data) -> Table:
        wanted = {heading.lower() for heading in self._saved_ids}
        if frame.index.nlevels > 1 and wanted & {str(level).lower() for level in frame.index.names}:
            frame = frame.reset_index()
        titles = [str(title) for title in frame.columns]
        column = next((at for at, title in enumerate(titles) if title.lower() in wanted), None)
        if column is not None:
            heading = titles[column]
            frame, ids = split_column(frame, column)
        elif any(frame.index.names):
            ids, heading = frame.index, str(frame.index.name)
            if heading.lower() not in wanted:
                heading = self._saved_ids[0] if len(wanted) == 1 else "id"
        elif not wanted:
            return table_of(name, frame.dropna(how="all"))
        else:
            # As `to_csv` writes it, for the engine to tell positions from ids.
            frame = frame.dropna(how="all")
            ids, heading = frame.index, ""
        frame, ids = without_blank_rows(frame, ids)
        names = names_of(whole(node) for node in ids if node is not None)
        self.row_ids |= {text: node for node, text in names.items()}
        table = table_of(name, frame)
        cells = [list(map(names.get, ids)), *table.cells]
        return Table(table.name, [heading, *table.header], cells)

    def _iris_of(self, node: Hashable, where: str, source: object = None) -> list[str]:
        found = [iris[node] for iris in self._iris.values() if node in iris]
        return found or [str(node)]

    def _links(self, name: str, data: Data) -> Input:
        if is_frame(data) and {"subject_source", "object_source"} <= set(data.columns):
            ends = {"subject": "id_a", "object": "id_b"}
            ends |= {"subject_source": "file_a", "object_source": "file_b"}
            data = data.filter([*ends, "relation"]).rename(columns=ends)
        if is_frame(data) and {"id_a", "id_b"} <= set(data.columns):
            return table_of(name, data)
        return super()._links(name, data)


def _new_layers(
    networks: Data,
    views: Data,
    nodes: Iterable[Hashable] | None,
    id_column: str | None,
    variables: Sequence[str],
) -> tuple[list[Input], list[Input], dict[str, Hashable]]:
    """The networks, the views, and the caller's objects by their names."""
    inputs, tables = named(networks, "network"), named(views, "view")
    tables += [item for item in inputs if holds_cells(item[1])]
    inputs = [item for item in inputs if not holds_cells(item[1])]
    refuse_shared_names(inputs + tables)
    layers = [network_layer(name, data, None) for name, data in inputs]
    for name, data in tables:
        if holds_cells(data):
            layers += [view.layer for view in cell_views(name, data, variables)]
        else:
            layers.append(new_view_layer(name, data, id_column))
    rows = [] if nodes is None else node_list("nodes", nodes)
    names = shared_names([rows, *(layer.nodes for layer in layers)])
    made = [layer.input(names) for layer in layers]
    for matrix in made:
        if isinstance(matrix, Matrix) and not matrix.row_names:
            matrix.row_names = [names[node] for node in rows]
    originals = {name: node for node, name in names.items()}
    originals = {id_text(node): node for node in names} | originals
    return made[: len(inputs)], made[len(inputs) :], originals
