"""What pandas, NumPy, NetworkX and SciPy write by default is read as the data that they held."""

import csv
import subprocess

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io

NAMES = [f"n{i}" for i in range(10)]
VALUES = np.random.default_rng(3).integers(1, 9, (10, 4)) / 4 + np.repeat([[0], [6]], 5, axis=0)
EDGES = [(i, j, 1 + (i + j) % 3) for i in range(10) for j in range(i) if i // 5 == j // 5] + [
    (4, 5, 0.5)
]


@pytest.fixture
def read(command, tmp_path):
    """The nodes and the weighted graph that `cluster` makes of its inputs."""

    def run(*words):
        words = [tmp_path / word if "." in word else word for word in words]
        run.said = command("cluster", *words, "-k", 2, "-o", tmp_path / "out", "--force")
        with (tmp_path / "out/graph.tsv").open() as file:
            rows = list(csv.reader(file, delimiter="\t"))[1:]
        return {(*sorted(row[:2]), round(float(row[2]), 3)) for row in rows}

    return run


@pytest.fixture
def frame():
    return pd.DataFrame(VALUES, index=pd.Index(NAMES, name="id"), columns=list("pqrs"))


@pytest.mark.parametrize("level_names", [None, ["kind", "year"]])
@pytest.mark.parametrize("index_name", [None, "id"])
def test_two_levels_of_columns(read, frame, tmp_path, level_names, index_name):
    frame.to_csv(tmp_path / "plain.csv")
    frame.columns = pd.MultiIndex.from_product([["in", "out"], ["am", "pm"]], names=level_names)
    frame.rename_axis(index_name).to_csv(tmp_path / "levels.csv")
    assert read("--view", "plain.csv") == read("--view", "levels.csv")
    assert "one header" in read.said


def test_an_index_beside_an_id_is_neither_name_nor_feature(read, frame, tmp_path):
    frame.to_csv(tmp_path / "plain.csv")
    frame.reset_index().set_axis(range(0, 50, 5)).to_csv(tmp_path / "once.csv")
    pd.read_csv(tmp_path / "once.csv").to_csv(tmp_path / "twice.csv")
    assert read("--view", "plain.csv") == read("--view", "once.csv") == read("--view", "twice.csv")


def test_numbered_columns_are_no_row(read, tmp_path):
    np.save(tmp_path / "plain.npy", VALUES)
    pd.DataFrame(VALUES).to_csv(tmp_path / "numbered.csv", index=False)
    assert read("--view", "plain.npy") == read("--view", "numbered.csv")


@pytest.mark.parametrize("step", ["D", "7h"])
def test_dates(read, frame, tmp_path, step):
    dates = pd.date_range("2019-12-28", periods=10, freq=step)
    frame.to_csv(tmp_path / "plain.csv")
    frame.assign(seen=dates).to_csv(tmp_path / "dated.csv")
    assert read("--view", "plain.csv") == read("--view", "dated.csv")
    assert "'seen'" in read.said
    frame.set_axis(dates.rename("day")).to_csv(tmp_path / "by_day.csv")
    assert {edge[0][:4] for edge in read("--view", "by_day.csv")} <= {"2019", "2020"}


@pytest.mark.parametrize("header", [True, False])
def test_an_end_that_once_held_an_empty_cell(read, tmp_path, header):
    edges = pd.DataFrame(EDGES, columns=["source", "target", "weight"])
    edges.to_csv(tmp_path / "plain.csv", index=False)
    edges.astype({"target": float}).to_csv(tmp_path / "floats.csv", index=False, header=header)
    assert read("plain.csv") == read("floats.csv")


@pytest.mark.parametrize("delimiter", [" ", ",", "\t"])
def test_networkx(read, tmp_path, delimiter):
    graph = nx.Graph()
    graph.add_weighted_edges_from(EDGES)
    nx.write_weighted_edgelist(graph, tmp_path / "plain.txt")
    nx.write_graphml(graph, tmp_path / "two_types.graphml")
    nx.write_pajek(nx.relabel_nodes(graph, str), tmp_path / "graph.net")
    for _, _, attributes in graph.edges(data=True):
        attributes.update(note="a, b", weight=np.float64(attributes["weight"]))
    nx.write_edgelist(graph, tmp_path / "graph.edgelist", delimiter=delimiter)
    for name in ("graph.edgelist", "two_types.graphml", "graph.net"):
        assert read(name) == read("plain.txt"), name


@pytest.mark.parametrize("digits", ["%.18e", "%.7e"])
def test_whole_numbers_in_exponent_form_name_their_nodes(read, tmp_path, digits):
    edges = np.array(EDGES) * [1005, 1005, 1]
    np.savetxt(tmp_path / "plain.txt", edges, "%d %d %g")
    np.savetxt(tmp_path / "saved.txt", edges, digits)
    assert read("plain.txt") == read("saved.txt")
    np.savetxt(tmp_path / "labels.txt", [[1005 * i, i // 5] for i in range(10)], digits)
    scores = subprocess.check_output(["sameish", "evaluate", "out", "labels.txt"], cwd=tmp_path)
    assert b"1.000" in scores


@pytest.mark.parametrize("header", ['"V1","V2","V3"', '"X1","X2","X3"', '"Var1","Var2","Freq"'])
def test_the_names_that_r_makes_up_for_columns(read, tmp_path, header):
    rows = [",".join(map(str, edge)) for edge in EDGES]
    (tmp_path / "plain.csv").write_text("\n".join(["from,to,weight", *rows]))
    (tmp_path / "bare.csv").write_text("\n".join([header, *rows]))
    numbered = (f'"{i + 1}",{row}' for i, row in enumerate(rows))
    (tmp_path / "numbered.csv").write_text("\n".join(['"",' + header, *numbered]))
    assert read("plain.csv") == read("bare.csv") == read("numbered.csv")


def test_a_time_after_the_weight_is_not_comune(command, read, tmp_path):
    (tmp_path / "calls.edges").write_text(
        "".join(f"{a} {b} {w} {a + 7 * b}\n" for a, b, w in EDGES)
    )
    said = command("cluster", tmp_path / "calls.edges", "-o", tmp_path / "out", status=2)
    assert "--columns" in said


@pytest.mark.parametrize("kind", ["<f2", ">f2"])
def test_half_precision(read, tmp_path, kind):
    np.save(tmp_path / "plain.npy", VALUES - 1)
    np.save(tmp_path / "half.npy", (VALUES - 1).astype(kind))
    assert read("--view", "plain.npy") == read("--view", "half.npy")


def test_three_dimensions_are_layers(read, tmp_path):
    first = nx.to_numpy_array(nx.Graph([(a, b, {"weight": w}) for a, b, w in EDGES]), range(10))
    layers = np.stack([first, first * (first < 3)])
    for number, layer in enumerate(layers):
        np.save(tmp_path / f"layer{number}.npy", layer)
    np.save(tmp_path / "first.npy", layers)
    np.save(tmp_path / "last.npy", np.asfortranarray(layers.transpose(1, 2, 0)))
    scipy.io.savemat(tmp_path / "first.mat", {"A": layers})
    scipy.io.savemat(tmp_path / "last.mat", {"net": {"A": layers.transpose(1, 2, 0)}})
    for name in ("first.npy", "last.npy", "first.mat", "last.mat"):
        assert read(name) == read("layer0.npy", "layer1.npy"), name


def test_the_fields_of_a_struct(read, tmp_path):
    np.save(tmp_path / "plain.npy", VALUES)
    scipy.io.savemat(tmp_path / "one.mat", {"set": {"X": VALUES, "y": np.arange(10), "by": "me"}})
    scipy.io.savemat(tmp_path / "beside.mat", {"X": VALUES, "options": {"start": VALUES[:3]}})
    scipy.io.savemat(tmp_path / "two.mat", {"a": {"X": VALUES}, "b": {"X": VALUES[:3]}})
    wanted = read("--view", "plain.npy")
    assert read("--view", "one.mat") == read("--view", "beside.mat") == wanted
    assert read("--view", "two.mat", "--variable", "a") == wanted


def test_a_weight_that_outweighs_all_others_is_named(read, tmp_path):
    rows = "".join(f"{a},{b},{w}\n" for a, b, w in EDGES)
    (tmp_path / "even.csv").write_text("from,to,weight\n" + rows)
    (tmp_path / "slip.csv").write_text("from,to,weight\n0,9,3e11\n" + rows)
    read("even.csv")
    assert "logarithms" not in read.said
    read("slip.csv")
    assert "from '0' to '9' has the weight 3e+11" in read.said
