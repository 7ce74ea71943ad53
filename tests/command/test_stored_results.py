"""Folders that earlier releases wrote. They are never regenerated: a new format adds new ones.

Their report.html, which nothing reads back, is cut to a line.
"""

import json
import shutil

import networkx as nx
import pytest

import sameish


@pytest.fixture(params=["format-1"])
def stored(root, request):
    return root / "tests/fixtures/results" / request.param


def test_a_match_result_opens(summary_of, stored, tmp_path):
    links = sameish.load(stored / "match").links
    assert set(zip(links["subject"], links["object"], strict=True)) == {
        (f"file:shop.csv#{shop}", f"file:library.csv#{library}")
        for shop, library in (("1", "c"), ("2", "a"), ("3", "d"), ("5", "b"))
    }
    scores = summary_of("evaluate", stored / "match", stored / "match/links.nt")
    assert scores["links"]["all"]["complete"]["correct"] == 4
    for form in ("alignment", "graphml"):
        counts = summary_of("export", stored / "match", "--to", form, "-o", tmp_path / form)[
            "counts"
        ]
        assert counts["edges"] == 4


def test_a_cluster_result_opens(summary_of, stored, office, tmp_path):
    result = sameish.load(stored / "cluster")
    assert len(result.clusters) == len(result.embedding) == 12
    assert summary_of("evaluate", stored / "cluster", office / "teams.csv")["clusters"]["acc"] == 1
    summary_of("export", stored / "cluster", "--to", "graphml", "-o", tmp_path / "g.graphml")
    assert nx.read_graphml(tmp_path / "g.graphml").number_of_edges() == len(result.graph)


def test_a_study_result_opens(command, stored, office, tmp_path):
    result = sameish.load(stored / "study")
    assert list(result.scores["algorithm"]) == ["ward", "single", "optics"]
    assert "sameAs" in set(result.distances["relation"])
    assert "study" in command("evaluate", stored / "study", office / "teams.csv", status=2)
    assert "study" in command("export", stored / "study", "--to", "graphml", "-o", "-", status=2)


def test_a_newer_format_is_refused_by_name(command, stored, office, tmp_path):
    folder = shutil.copytree(stored / "cluster", tmp_path / "out")
    summary = json.loads((folder / "summary.json").read_text())
    (folder / "summary.json").write_text(json.dumps(summary | {"format_version": 99}))
    assert "format_version is 99" in command("evaluate", folder, office / "teams.csv", status=2)
    assert "format_version is 99" in command(
        "export", folder, "--to", "graphml", "-o", "-", status=2
    )
    with pytest.raises(ValueError, match="format_version is 99"):
        sameish.load(folder)
