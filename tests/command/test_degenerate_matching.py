import json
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
JOBS = ["match", "match --method rgcn --epochs 3", "study --min-size 2 --links g.ttl --epochs 3"]
NO_LINK = "no known link joins two targets"
NO_FOLDS = "cannot be in each of 5 folds"
# For `auto`, `rgcn` and `study`: the number of clusters in the result, or words of the refusal.
OUTCOMES = {
    "empty": ("holds no triple", "holds no triple", NO_FOLDS),
    "one node": ("fewer than two nodes", "fewer than two nodes", NO_FOLDS),
    "no edges": (2, NO_LINK, NO_FOLDS),
    "identical nodes": (2, NO_LINK, NO_FOLDS),  # The forty, and their hub.
    "links alone": ("no literal and no neighbour", NO_LINK, NO_FOLDS),
    "one cluster": (1, "at least 2 clusters", NO_FOLDS),
    "contradictions": (20, range(1, 21), NO_FOLDS),  # Three epochs may join some pairs.
}


@pytest.mark.parametrize("graph", GRAPHS)
@pytest.mark.parametrize("job", JOBS)
def test_ends_as_it_must(tmp_path, graph, job):
    outcome = OUTCOMES[graph][JOBS.index(job)]
    (tmp_path / "g.ttl").write_text(PREFIXES + GRAPHS[graph])
    words = ["sameish", *job.split(), "g.ttl", "-o", "out", "--quiet"]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    if isinstance(outcome, str):
        assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
        assert outcome in done.stderr
        assert not (tmp_path / "out").exists()
        return
    assert done.returncode == 0, done.stderr
    clusters = json.loads((tmp_path / "out/summary.json").read_text())["counts"]["clusters"]
    assert clusters in (outcome if isinstance(outcome, range) else [outcome])
    tables = [done.stdout, *(path.read_text() for path in (tmp_path / "out").glob("*.tsv"))]
    assert len(tables) > 1 and "nan" not in " ".join(tables).replace("-", " ").split()


def test_a_table_without_duplicates_gets_no_advice_on_settings_left_alone(summary_of, tmp_path):
    table = tmp_path / "towns.csv"
    table.write_text("id,town,river\n1,Basel,Rhine\n2,Lyon,Saone\n3,Porto,Douro\n4,Turin,Po\n")
    (warning,) = summary_of("match", table, "-o", tmp_path / "out")["warnings"]
    assert warning.startswith("no new link was found")
    assert "--relations" not in warning
    assert "--threshold" not in warning
