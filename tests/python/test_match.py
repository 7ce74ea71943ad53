import networkx as nx
import pandas as pd
import pytest
import rdflib

import sameish


def pairs_of(result):
    return set(zip(result.links["subject"], result.links["object"], strict=True))


def test_the_result_is_the_command_lines(command, pgx, tmp_path):
    graph, known = pgx / "graph.ttl", pgx / "known.ttl"
    flags = ["--class", ":Relationship", "--seed", 3, "--top", 2]
    command("match", graph, "--links", known, *flags, "-o", tmp_path / "command")
    result = sameish.match(graph, links=known, classes=":Relationship", seed=3, top=2)
    result.save(tmp_path / "python")
    for name in result.summary["files"]:
        assert (tmp_path / "python" / name).read_bytes() == (
            tmp_path / "command" / name
        ).read_bytes()
    loaded = sameish.load(tmp_path / "command")
    pd.testing.assert_frame_equal(loaded.links, result.links)
    assert loaded.candidates["rank"].max() == 2
    assert result.links["subject"].isin(result.clusters.index).all()
    assert f"{len(result.links):,} new links" in result._repr_html_()


def test_frames_keep_their_own_ids(people):
    first, second = (pd.read_csv(people / name) for name in ("a.csv", "b.csv"))
    by_id = sameish.match({"left": first, "right": second})
    assert pairs_of(by_id) == {(f"a{i}", f"b{i}") for i in range(20, 200)}
    assert set(by_id.links["object_source"]) == {"right"}

    # Both indexes count from 0, so only the source tells their rows apart.
    frames = [frame.drop(columns="id") for frame in (first, second)]
    by_index = sameish.match(*frames)
    assert {(first["id"][a], second["id"][b]) for a, b in pairs_of(by_index)} == pairs_of(by_id)
    rejected = by_index.links.head(3).assign(relation=False)
    again = sameish.match(*frames, links=[by_index.links.tail(50), rejected])
    assert pairs_of(again) == pairs_of(by_index) - {
        (link.subject, link.object)
        for link in pd.concat([by_index.links.tail(50), rejected]).itertuples()
    }


@pytest.mark.filterwarnings("ignore:with no --class")
@pytest.mark.parametrize("form", [nx.Graph, nx.to_scipy_sparse_array, nx.to_numpy_array])
def test_networks_are_aligned_from_known_pairs(form):
    first = nx.gnm_random_graph(200, 900, seed=0)
    second = nx.empty_graph(200)
    second.add_edges_from((199 - a, 199 - b) for a, b in first.edges)
    result = sameish.match(form(first), form(second), links={i: 199 - i for i in range(60)})
    assert len(pairs_of(result) & {(i, 199 - i) for i in range(60, 200)}) >= 135


def test_rdflib_graphs_and_the_rgcn(pgx):
    graph, known = (rdflib.Graph().parse(pgx / name) for name in ("graph.ttl", "known.ttl"))
    result = sameish.match(graph, links=known, classes=":Relationship", method="rgcn")
    assert result.embedding.shape == (len(result.clusters), 16)
    assert result.embedding.index[0].startswith("http://example.org/pgx/r")
    with pytest.raises(ValueError, match="top="):
        _ = result.candidates


def test_errors_have_the_command_lines_message(command, pgx, tmp_path):
    said = command("match", pgx / "graph.ttl", "--threshold", 2, "-o", tmp_path / "out", status=2)
    with pytest.raises(ValueError) as raised:
        sameish.match(pgx / "graph.ttl", threshold=2)
    assert said == f"sameish: error: {raised.value}\n"
    with pytest.raises(FileNotFoundError, match="absent.ttl"):
        sameish.match("absent.ttl")


def test_records_entities_fields_and_review_are_frames(people, tmp_path):
    frames = [pd.read_csv(people / name).drop(columns="id") for name in ("a.csv", "b.csv")]
    frames[0]["note, free"] = "007"
    result = sameish.match(*frames, ignore=["note, free"])
    assert list(result.records["id"]) == [*range(200), *range(200)]
    assert list(result.records["cluster"]) == list(result.clusters["cluster"])
    assert result.records["note, free"][0] == "007"
    assert result.entities["records"].sum() == 400
    assert result.fields.set_index("field").loc["town", "counterpart"] == "city"
    result.save(tmp_path / "out")
    pd.testing.assert_frame_equal(sameish.load(tmp_path / "out").fields, result.fields)

    review = result.review.copy()
    with pytest.raises(ValueError, match="no pair is answered"):
        sameish.match(*frames, links=review)
    review.loc[[0, 1], "same"] = [True, 0]
    counts = sameish.match(*frames, links=review).summary["counts"]
    assert (counts["known_links"]["sameAs"], counts["rejected_links"]) == (1, 1)


def test_the_reference_is_named_by_its_key_or_is_the_frame_itself(people):
    first, second = (pd.read_csv(people / f"{side}.csv") for side in "ab")
    for reference in "old/list", second:
        sources = {"new": first, "old/list": second}
        result = sameish.match(
            sources, reference=reference, compare={"born": "year"}, latest="born"
        )
        assert result.summary["sources_with_duplicates"] == [True, False]
        assert result.summary["options"]["compare"] == {"born": "year"}
    with pytest.raises(ValueError, match="reference: this DataFrame is none of the sources"):
        sameish.match(first, second, reference=second.copy())
    with pytest.raises(ValueError, match="The nearest is 'year'"):
        sameish.match(first, compare="born=yaer")


def test_write_limits_the_files_and_keeps_the_reasons(people, tmp_path):
    tables = people / "a.csv", people / "b.csv"
    result = sameish.match(*tables, write=["records", "fields"])
    pd.testing.assert_frame_equal(result.links, sameish.match(*tables).links)
    with pytest.raises(ValueError, match='add "entities" to write'):
        _ = result.entities
    result.save(tmp_path / "out")
    saved = {path.name for path in (tmp_path / "out").iterdir()}
    assert saved == {"summary.json", "clusters.tsv", "records.csv", "fields.tsv"}
    with pytest.raises(ValueError, match='add "mappings" and "links" to write'):
        _ = sameish.load(tmp_path / "out").links


@pytest.mark.parametrize("ids", ["r{}", " 100% é {} ", "<http://example.org/a%20b/{}>"])
def test_text_in_arrow_gives_the_frames_that_objects_give(people, ids):
    rows = pd.read_csv(people / "a.csv", dtype=object).assign(note=None, empty=None)
    rows = pd.concat([rows, rows[:20]], ignore_index=True)
    rows["id"] = [ids.format(row) for row in range(len(rows))]
    rows.loc[3:7, "note"] = ['two\n"lines", Ærø', "=1+1", "NA", "007", "x"]
    plain = sameish.match(rows[2:].astype(object))
    in_arrow = rows.astype("string[pyarrow]")
    packed = sameish.match(pd.concat([in_arrow[:5], in_arrow[5:]])[2:])

    assert list(packed.records["id"]) == list(packed.clusters.index) == list(rows["id"][2:])
    assert len(packed.links) >= 18
    assert list(packed.records["note"][1:5]) == ['two\n"lines", Ærø', "=1+1", "NA", "007"]
    for name in ("records", "links", "clusters"):
        assert getattr(packed, name).to_csv() == getattr(plain, name).to_csv()
