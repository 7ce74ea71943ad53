import subprocess

import pytest

PREFIXES = """@prefix : <urn:x:> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""
RING = " ".join(f":n{i} :p :n{(i + 1) % 40} ." for i in range(40))
GRAPHS = {
    "empty": "",
    "one node": ':a :p "x" .',
    "no edges": ':a :p "x" . :b :p "x" . :c :p "y" .',
    "identical nodes": " ".join(f':n{i} :p "x" ; :q :hub .' for i in range(40)),
    "links alone": " ".join(f":a{i} owl:sameAs :b{i} ." for i in range(20)),
    "one cluster": RING + RING.replace(":p", "owl:sameAs"),
    "contradictions": RING
    + " ".join(
        f":n{i} owl:sameAs :n{i + 20} ; skos:broadMatch :n{i + 20} ; skos:narrowMatch :n{i + 20} ."
        for i in range(20)
    ),
}


@pytest.mark.parametrize("graph", GRAPHS)
@pytest.mark.parametrize(
    "job", ["match", "match --thorough", "match --method rgcn", "study --min-size 2 --links g.ttl"]
)
def test_ends_with_a_result_or_one_message(tmp_path, graph, job):
    (tmp_path / "g.ttl").write_text(PREFIXES + GRAPHS[graph])
    words = ["sameish", *job.split(), "g.ttl", "--epochs", "3", "-o", "out", "--quiet"]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    if done.returncode == 0:
        tables = [done.stdout, *(path.read_text() for path in (tmp_path / "out").glob("*.tsv"))]
        assert len(tables) > 1 and "nan" not in " ".join(tables).replace("-", " ").split()
    else:
        assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
        assert not (tmp_path / "out").exists()
