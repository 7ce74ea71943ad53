import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import rdflib
import scipy.io
import scipy.sparse
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

import sameish

TABLES = ["clusters.tsv", "embedding.npy", "layers.tsv", "graph.tsv"]


def assert_same_files(one, other, names):
    for name in names:
        assert (one / name).read_bytes() == (other / name).read_bytes(), name


@pytest.fixture(scope="module")
def blobs():
    return make_blobs(150, 6, centers=3, random_state=0)


@pytest.fixture(scope="module")
def blocks():
    graph = nx.planted_partition_graph(3, 30, 0.5, 0.02, seed=0)
    return graph, [node // 30 for node in graph]


def test_paths_give_the_command_lines_files(command, office, tmp_path):
    contacts, tools = office / "contacts.csv", office / "tools.csv"
    command("cluster", contacts, "--view", tools, "--seed", 7, "-o", tmp_path / "command")
    sameish.cluster(contacts, views=tools, seed=7).save(tmp_path / "python")
    assert_same_files(tmp_path / "command", tmp_path / "python", [*TABLES, "report.html"])


def test_frames_give_the_result_of_their_files(office, tmp_path):
    contacts, tools = office / "contacts.csv", office / "tools.csv"
    sameish.cluster(contacts, views=tools, output=tmp_path / "files")
    for name, view in ("column", pd.read_csv(tools)), ("index", pd.read_csv(tools, index_col=0)):
        sameish.cluster(pd.read_csv(contacts), views={"tools": view}, output=tmp_path / name)
        assert_same_files(tmp_path / "files", tmp_path / name, TABLES)


def test_matrices_give_the_result_of_their_files(command, blobs, tmp_path):
    dense, sparse = blobs[0], scipy.sparse.csr_array(blobs[0].clip(0))
    np.save(tmp_path / "view1.npy", dense)
    scipy.io.mmwrite(tmp_path / "view2.mtx", sparse)
    views = ["--view", tmp_path / "view1.npy", "--view", tmp_path / "view2.mtx"]
    command("cluster", *views, "--seed", 3, "-o", tmp_path / "command")
    result = sameish.cluster(views=[dense, sparse], seed=3, output=tmp_path / "python")
    assert_same_files(tmp_path / "command", tmp_path / "python", TABLES)
    assert list(result.clusters.index) == list(range(1, 151))
    assert adjusted_rand_score(blobs[1], result.clusters["cluster"]) == 1


@pytest.mark.parametrize(
    "convert",
    [
        lambda graph: graph,
        nx.MultiDiGraph,
        nx.to_numpy_array,
        nx.to_scipy_sparse_array,
        nx.to_pandas_adjacency,
        lambda graph: nx.to_pandas_edgelist(graph),
        lambda graph: pd.DataFrame(list(graph.edges)),
        lambda graph: np.array(graph.edges),
        lambda graph: np.stack([nx.to_numpy_array(graph)] * 2),
    ],
)
def test_every_form_of_a_network_finds_its_blocks(blocks, convert):
    graph, gold = blocks
    result = sameish.cluster(convert(graph), nodes=list(graph))
    assert adjusted_rand_score(gold, result.clusters["cluster"][list(graph)]) == 1


def test_rdflib_graph_with_its_own_prefixes(pgx):
    graph = rdflib.Graph().parse(pgx / "graph.ttl")
    in_memory = sameish.cluster(graph, classes=":Relationship", k=4)
    from_file = sameish.cluster(pgx / "graph.ttl", classes=":Relationship", k=4)
    assert set(in_memory.clusters.index) == set(from_file.clusters.index)
    assert in_memory.layers["edges"].to_dict() == from_file.layers["edges"].to_dict()


def test_nodes_come_back_as_they_were_named(blocks):
    odd = [("a", 1), "NA", "007", "=1+1", "'=x", "#tag", ' "two"\tcells ', "中文", 2.5]
    graph = nx.relabel_nodes(blocks[0], dict(enumerate(odd)))
    graph.add_node("alone")
    with pytest.warns(UserWarning, match="nothing ties 1 node"):
        result = sameish.cluster({"friends": graph}, k=3)
    assert list(result.clusters.index) == list(graph)
    assert result.embedding.index.equals(result.clusters.index)
    assert set(result.graph["source"]) | set(result.graph["target"]) == set(graph) - {"alone"}
    assert list(result.layers.index) == ["friends"]


def test_layers_and_weights_of_a_graph_are_read(blocks):
    graph = nx.MultiGraph()
    graph.add_edges_from(blocks[0].edges, layer="real")
    graph.add_edges_from(nx.gnp_random_graph(90, 0.2, seed=1).edges, layer="noise")
    graph.add_edge(0, 89, layer="real", weight=0)
    layers = sameish.cluster(graph, k=3).layers
    assert layers.loc["real", "edges"] == blocks[0].number_of_edges()
    assert layers.loc["real", "weight"] > layers.loc["noise", "weight"]


def test_rows_beside_a_graph_must_be_named(blocks):
    graph, gold = blocks
    order = np.random.default_rng(0).permutation(90)
    features = np.eye(3)[gold][order] + np.random.default_rng(1).normal(0, 0.1, (90, 3))
    with pytest.raises(ValueError, match=r"view1: its rows have no names.*nodes=list\(graph\)"):
        sameish.cluster(graph, views=features)
    with pytest.raises(ValueError, match="view1: it has 90 rows, for 89 names"):
        sameish.cluster(graph, views=features, nodes=range(89))
    result = sameish.cluster(graph, views=features, nodes=order, weights=[0, 1], k=3)
    assert adjusted_rand_score(gold, result.clusters["cluster"][list(graph)]) == 1


def test_save_load_and_pickle(office, tmp_path):
    result = sameish.cluster(office / "contacts.csv")
    result.save(tmp_path / "out")
    for copy in sameish.load(tmp_path / "out"), pickle.loads(pickle.dumps(result)):
        assert isinstance(copy, sameish.ClusterResult)
        assert copy.summary == result.summary
        pd.testing.assert_frame_equal(copy.clusters, result.clusters)
        pd.testing.assert_frame_equal(copy.embedding, result.embedding)
    with pytest.raises(ValueError, match="holds an earlier result"):
        result.save(tmp_path / "out")
    result.save(tmp_path / "out", force=True)
    with pytest.raises(ValueError, match="is not a result folder, so it is never replaced"):
        result.save(tmp_path, force=True)
    with pytest.raises(ValueError, match="not a result folder"):
        sameish.load(tmp_path)
    with pytest.raises(FileNotFoundError):
        sameish.load(tmp_path / "absent")


def test_the_notebook_summary_keeps_names_as_text(blocks):
    result = sameish.cluster({"<img src=x onerror=alert(1)>": blocks[0]})
    assert repr(result) == "<ClusterResult: 90 nodes in 3 clusters>"
    assert "&lt;img src=x" in result._repr_html_()
    assert "<img" not in result._repr_html_()
