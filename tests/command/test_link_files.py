"""What a file of links says is what is read: no more, and never the opposite."""

import csv
import json
import subprocess

import pytest

NAMES = ["Orla Finch", "Piet Marsh", "Runa Stoll", "Sami Verde", "Tove Quill"]
REVIEW = "file_a,id_a,file_b,id_b,same,confidence,reason,relation,name\n"


@pytest.fixture
def match(tmp_path):
    """Matches three tables that share their ids. Returns the run, its known links and its pairs."""
    for name in "abc":
        rows = "".join(f"{i},{person}\n" for i, person in enumerate(NAMES, 1))
        (tmp_path / f"{name}.csv").write_text("id,name\n" + rows)

    def run(links, name="links.csv", sources="ab"):
        (tmp_path / name).write_text(links)
        words = [tmp_path / f"{source}.csv" for source in sources]
        words += ["--links", tmp_path / name, "-o", tmp_path / "out", "--force", "--json"]
        done = subprocess.run(["sameish", "match", *words], capture_output=True, text=True)
        if done.returncode != 0:
            return done.stderr, None, None
        known = {k: n for k, n in json.loads(done.stdout)["counts"]["known_links"].items() if n}
        with (tmp_path / "out/clusters.tsv").open() as file:
            cluster = {
                row["node"][5:]: row["cluster"] for row in csv.DictReader(file, delimiter="\t")
            }
        return done.stderr, known, lambda a, b: cluster[a] == cluster[b]

    return run


def test_an_unnamed_first_column_is_an_end_where_the_relation_stands_between(match):
    _, known, together = match(",relation,partner\n1,sameAs,1\n2,sameAs,2\n")
    assert known == {"sameAs": 2}
    assert together("a.csv#1", "b.csv#1")


def test_the_answers_in_a_review_are_read(match):
    rows = [
        'in/c.csv,1,in/a.csv,2,TRUE,0.000,"name, alike",sister,x',
        "b.csv,3,c.csv,4,yes,0.4,,,",
        "a.csv,4,b.csv,5,,0.9,,,",
    ]
    said, known, same = match(REVIEW + "\n".join(rows), sources="abc")
    assert known == {"sameAs": 2}
    assert same("c.csv#1", "a.csv#2")
    assert same("b.csv#3", "c.csv#4")
    assert "passed over" not in said


def test_a_no_in_a_review_keeps_the_pair_apart(match):
    _, known, same = match(REVIEW + "b.csv,2,a.csv,2,0,0.99,,,\n")
    assert known == {}
    assert not same("a.csv#2", "b.csv#2")


def test_a_review_without_answers_says_so(match):
    assert "holds no answer" in match(REVIEW + "a.csv,1,b.csv,1,,0.5,,,\n")[0]


def test_an_answer_that_is_neither_is_refused(match):
    said = match(REVIEW + "a.csv,1,b.csv,1,maybe,0.5,,,\n")[0]
    assert "links.csv:2: 'maybe' is not an answer" in said


def test_an_id_of_another_file_is_a_stranger(match):
    assert "not in the graph" in match(REVIEW + "old.csv,1,b.csv,1,1,0.5,,,\n")[0]


def test_a_rejection_of_a_stranger_is_not_dropped_in_silence(match):
    said, known, _ = match(REVIEW + "a.csv,1,b.csv,1,1,0.5,,,\na.csv,77,b.csv,2,0,0.5,,,\n")
    assert known == {"sameAs": 1}
    assert "left out 1 of 2 links" in said


def test_an_id_that_a_person_changed_overrules_the_key(match):
    _, _, same = match("file_a,id_a,file_b,id_b,same,key\na.csv,1,b.csv,3,1,a=1&b=2\n")
    assert same("a.csv#1", "b.csv#3")
    assert not same("a.csv#1", "b.csv#2")


def test_matches_are_links(command, summary_of, people, tmp_path):
    sources = [people / "a.csv", people / "b.csv"]
    command("match", *sources, "-o", tmp_path / "first")
    matches = tmp_path / "first/matches.csv"
    second = summary_of("match", *sources, "--links", matches, "-o", tmp_path / "second")
    assert second["counts"]["known_links"]["sameAs"] == len(matches.read_text().splitlines()) - 1
    assert summary_of("evaluate", tmp_path / "first", matches)["links"]["all"]["open"]["f1"] == 1


@pytest.mark.parametrize(
    "links",
    [
        "left,name,right,who,label\n2,Piet,3,Runa,1\n4,Sami,4,Sami,0\n",
        ",a,b\n0,2,3.0\n",
        "a,b,score,note\n2,3,0.8,seen\n4,5,0,no\n",
        "2,3,=,0.9\n4,5,=,0.0\n",
        "match_probability,unique_id_l,unique_id_r\n0.97,2,3\n",
        "2,3,1\n4,4,owl:differentFrom\n",
    ],
)
def test_further_columns(match, links):
    _, known, same = match(links)
    assert known == {"sameAs": 1}
    assert same("a.csv#2", "b.csv#3")


def test_a_third_column_of_free_text_is_passed_over(match):
    said, known, same = match("a,b,why\n2,3,she moved house in May\n4,5,we rang them both up\n")
    assert known == {"sameAs": 2}
    assert same("a.csv#2", "b.csv#3")
    assert "passed over the column 'why'" in said


def test_a_third_column_of_unknown_verdicts_is_refused(match):
    assert "'right' is not a relation" in match("a,b,check\n2,3,right\n4,5,not the same\n")[0]


def test_several_unused_columns_are_named_as_several(match):
    assert "the columns 'who', 'when'" in match("a,b,who,when\n2,3,Ida,May\n")[0]
