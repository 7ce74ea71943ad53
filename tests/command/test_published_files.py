"""Files as others published them, beside independent readers. They need $SAMEISH_DATA."""

import re
import subprocess
import tarfile
from pathlib import Path
from urllib.parse import unquote, urlparse

import h5py
import networkx as nx
import numpy as np
import pyoxigraph as ox
import pytest
import scipy.io
import scipy.sparse as sp

# Invalid files that are read all the same, as docs/inputs.md lists them.
TOLERATED = r"bad-numeric-escape-\d+|rdfms-abouteach"


def canonical(text, syntax):
    """The triples, with blank nodes named by their place in the graph."""
    quads = ox.parse(text, syntax, lenient=True)
    graph = ox.Dataset(ox.Quad(quad.subject, quad.predicate, quad.object) for quad in quads)
    graph.canonicalize(ox.CanonicalizationAlgorithm.UNSTABLE)
    return set(map(str, graph))


def cases_of(folder):
    facts = {}
    for fact in ox.parse(path=folder / "manifest.ttl", base_iri=folder.as_uri() + "/"):
        key = fact.predicate.value.rpartition("#")[2]
        facts.setdefault(fact.subject, {})[key] = fact.object.value
    for case in facts.values():
        if "action" in case:
            paths = (case.get(key) for key in ("action", "result"))
            yield (
                "Negative" not in case["type"],
                *(url and Path(unquote(urlparse(url).path)) for url in paths),
            )


@pytest.mark.parametrize("suite", ["n-triples", "n-quads", "turtle", "trig", "xml"])
def test_w3c_suite(formats, tmp_path, suite):
    with tarfile.open(formats / "w3c-rdf11.tar.xz") as archive:
        archive.extractall(tmp_path, [one for one in archive if f"/rdf-{suite}/" in one.name])
    folder = tmp_path / f"w3c-rdf11/rdf-{suite}"
    base = f"https://w3c.github.io/rdf-tests/rdf/rdf11/rdf-{suite}"
    cases, wrong = list(cases_of(folder)), []
    for valid, source, expected in cases:
        words = ["sameish", "infer", source, "--infer", "none", "-o", "-", "--quiet"]
        done = subprocess.run(words, capture_output=True)
        right = done.returncode == (0 if valid else 2)
        if right and valid and expected:
            ours = done.stdout.replace(folder.as_uri().encode(), base.encode())
            theirs = canonical(expected.read_bytes(), ox.RdfFormat.N_QUADS)
            right = canonical(ours, ox.RdfFormat.N_TRIPLES) == theirs
        if not right and (valid or done.returncode or not re.search(TOLERATED, str(source))):
            wrong.append((source.name, valid, done.returncode))
    assert len(cases) >= 70
    assert wrong == []


def rows_under(path, heading, separator):
    sections = re.split(r"^(?:#(?=[A-Z]{4})|\*)", path.read_text(), flags=re.MULTILINE)
    found = [section for section in sections if re.match(heading, section)]
    lines = found[0].splitlines()[1:] if found else path.read_text().splitlines()
    return [line.strip().split(separator) for line in lines if line.strip() and line[0] != "#"]


def layered_edges(path):
    """(layer, end, end) for each edge listed."""
    if path.suffix == ".GraphML":
        return [(0, *edge) for edge in nx.read_graphml(path).edges()]
    if path.suffix == ".mpx":
        return [(layer, a, b) for a, b, layer, *_ in rows_under(path, "EDGES", ",")]
    rows = rows_under(path, "Intra|Multilayer", None)
    if len(rows[0]) == 5:
        return [(first if first == second else "between", a, b) for first, a, second, b, _ in rows]
    return [tuple(row[:3]) for row in rows]


@pytest.mark.parametrize(
    "name",
    "aucs.mpx book.mpx florentine.mpx CS-Aarhus_multiplex.edges multilayer.net "  # noqa: SIM905
    "multilayer_intra.net PADGB.GraphML PADGM.GraphML".split(),
)
def test_networks(summary_of, formats, name):
    edges = {(layer, frozenset(ends)) for layer, *ends in layered_edges(formats / name)}
    nodes = {end for _, ends in edges for end in ends}
    if name.endswith("GraphML"):
        nodes = nx.read_graphml(formats / name)
    counts = summary_of("inspect", formats / name)["contents"][0]["counts"]
    assert counts["nodes"] == len(nodes)
    assert counts["layers"] == len({layer for layer, _ in edges})
    assert counts["edges"] == sum(len(ends) == 2 for _, ends in edges)


@pytest.mark.parametrize("name", ["NGs.mat", "Movies.mat"])
def test_matlab_views(summary_of, formats, name):
    variables = scipy.io.loadmat(formats / name)
    for key, value in variables.items():
        if isinstance(value, np.ndarray) and value.dtype == object and min(value.flat[0].shape) > 1:
            shapes = [sorted(sp.coo_array(view).shape) for view in value.flat]
            file = summary_of("inspect", "--view", formats / name, "--variable", key)["contents"][0]
            sides = zip(file["rows"], file["columns"], strict=True)
            assert [sorted([rows["count"], columns["count"]]) for rows, columns in sides] == shapes
            return
    pytest.fail("no cell array of views")


def test_matlab_in_hdf5(summary_of, formats):
    path = formats / "webKB_texas_2.mat"
    with h5py.File(path) as file:
        view, network = file[file["data"][0, 0]][()], file["W"]
        graph = sp.csc_array((network["data"][()], network["ir"][()], network["jc"][()]))
    counts = summary_of("inspect", "--view", path)["contents"][0]["counts"]
    assert (counts["rows"], counts["columns"]) == view.shape
    assert counts["non-zero cells"] == np.count_nonzero(view)
    counts = summary_of("inspect", path, "--variable", "W")["contents"][0]["counts"]
    assert (counts["nodes"], counts["edges"]) == (len(view), sp.triu(graph + graph.T, 1).nnz)
