"""`apply` on models that hold a ranker, and on tables that are saved beside graphs."""

import random
import subprocess

import pytest
from apply_support import ids_in, rows_in, write


def name(number):
    draw = random.Random(number)
    return " ".join("".join(draw.choices("aeioubdklmnprst", k=7)) for _ in range(2))


def turtle(path, side, numbers):
    """Each person knows three of the first hundred."""
    lines = [
        f'<urn:{side}#p{n}> <urn:has#name> "{name(n)}" ; <urn:has#knows> '
        + ", ".join(f"<urn:{side}#p{other}>" for other in random.Random(n).sample(range(100), 3))
        for n in numbers
    ]
    path.write_text("".join(f"{line} .\n" for line in lines))
    return path


def staff(path, numbers):
    return write(path, [{"id": f"s{n}", "name": name(n)} for n in numbers])


def pairs_in(folder):
    lines = (folder / "links.nt").read_text().splitlines()
    return {frozenset(end[:-1].split("#")[1] for end in line.split()[0:3:2]) for line in lines}


def test_a_saved_ranker_links_new_nodes_and_is_not_trained_again(summary_of, apply, tmp_path):
    sources = (
        turtle(tmp_path / "a.ttl", "a", range(160)),
        turtle(tmp_path / "b.ttl", "b", range(140)),
    )
    fit = summary_of("match", *sources, "--save-model", tmp_path / "m", "-o", tmp_path / "fit")
    assert fit["rounds"] > 0
    for numbers in (range(140, 150), range(150, 170)):
        apply(tmp_path / "m", turtle(tmp_path / "new.ttl", "b", numbers))
        assert pairs_in(tmp_path / "out") == {frozenset([f"p{n}"]) for n in numbers if n < 160}
    first, grown = ((tmp_path / file).read_bytes() for file in ("m", "grown.model"))
    weights = first[first.index(b"text: similarity") :][:4000]
    assert weights in grown


def test_new_decisions_train_the_ranker_as_a_whole_run_does(command, apply, tmp_path):
    def weights(model):
        held = (tmp_path / model).read_bytes()
        return held[held.index(b"text: similarity") :][:4000]

    sources = [turtle(tmp_path / f"{side}.ttl", side, range(140)) for side in "ab"]
    lines = (
        f"<urn:a#p{n}> <http://www.w3.org/2002/07/owl#sameAs> <urn:b#p{n}> ." for n in range(60)
    )
    (tmp_path / "known.nt").write_text("\n".join(lines))
    links = "--links", tmp_path / "known.nt"
    command("match", *sources, "--save-model", tmp_path / "m", "-o", tmp_path / "fit")
    command("match", *sources, *links, "--save-model", tmp_path / "whole", "-o", tmp_path / "w")
    assert apply(tmp_path / "m", *links).items() <= ids_in(tmp_path / "fit").items()
    assert weights("grown.model") == weights("whole") != weights("m")


@pytest.fixture
def mixed(command, tmp_path):
    sources = staff(tmp_path / "staff.csv", range(120)), turtle(tmp_path / "a.ttl", "a", range(130))
    command("match", *sources, "--save-model", tmp_path / "m", "-o", tmp_path / "fit")
    return tmp_path / "m"


def test_a_table_beside_a_graph_takes_new_rows_and_the_graph_new_nodes(mixed, apply, tmp_path):
    old = ids_in(tmp_path / "fit")
    rows = [{"name": name(n), "id": f"s{n}"} for n in (3, 125, 500)]
    new = apply(mixed, write(tmp_path / "today.csv", rows))
    assert new == {"s125": old["p125"], "s500": max(old.values()) + 1}
    assert apply.summary["counts"]["unchanged_nodes"] == 1
    listed = {row["id"]: row["name"] for row in rows_in(tmp_path / "out/records.csv")}
    assert listed["s125"] == name(125)
    assert apply(None, turtle(tmp_path / "new.ttl", "a", [500])) == {"p500": new["s500"]}


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ({"id": "s3", "name": "another"}, "only takes new rows"),
        ({"id": "s3"}, "just these columns"),
    ],
)
def test_such_a_table_refuses_changed_rows_and_other_columns(root, mixed, tmp_path, row, said):
    words = "apply", mixed, write(tmp_path / "today.csv", [row]), "-o", tmp_path / "out"
    done = subprocess.run([root / "build/sameish", *words], capture_output=True, text=True)
    assert done.returncode == 2
    assert said in done.stderr


def described(path, side, rows):
    """Nodes that have literals alone, which the record model matches."""
    lines = (
        f'<urn:{side}#{row["id"]}> <urn:has#{column}> "{cell}" .\n'
        for row in rows
        for column, cell in row.items()
        if cell and column != "id"
    )
    path.write_text("".join(lines))
    return path


def test_a_model_that_saw_no_match_learns_when_they_come(command, apply, tmp_path):
    rows = [{"id": f"p{n}", "name": name(n), "street": name(-n - 1)} for n in range(600)]
    sources = (
        described(tmp_path / "a.nt", "a", rows[:300]),
        described(tmp_path / "b.nt", "b", rows[300:]),
    )
    command("match", *sources, "--save-model", tmp_path / "m", "-o", tmp_path / "fit")
    assert not pairs_in(tmp_path / "fit")
    slipped = [row | {"name": row["name"][:-1]} for row in rows[:200]]
    apply(tmp_path / "m", described(tmp_path / "new.nt", "b", slipped), "--as", "b.nt")
    assert pairs_in(tmp_path / "out") == {frozenset([row["id"]]) for row in slipped}


def test_the_ranker_is_trained_again_when_the_nodes_have_doubled(command, apply, tmp_path):
    sources = [turtle(tmp_path / f"{side}.ttl", side, range(140)) for side in "ab"]
    command("match", *sources, "--save-model", tmp_path / "m", "-o", tmp_path / "fit")
    apply(tmp_path / "m", turtle(tmp_path / "new.ttl", "b", range(140, 500)))
    first, grown = ((tmp_path / file).read_bytes() for file in ("m", "grown.model"))
    assert b"text: similarity" in grown
    assert first[first.index(b"text: similarity") :][:4000] not in grown


def test_a_saved_table_is_read_again_as_it_was_at_first(command, apply, tmp_path):
    """Its cells alone are saved, and their decimal commas must still be such."""
    lines = ["id;name;height", *(f"s{n};{name(n)};1,{50 + n % 40}" for n in range(120))]
    (tmp_path / "staff.csv").write_text("\n".join(lines))
    people = [{"id": f"p{n}", "name": name(n), "height": f"1.{50 + n % 40}"} for n in range(120)]
    sources = tmp_path / "staff.csv", described(tmp_path / "a.nt", "a", people[:100])
    command("match", *sources, "--save-model", tmp_path / "m", "-o", tmp_path / "fit")
    apply(tmp_path / "m", described(tmp_path / "new.nt", "a", people[100:]))
    assert pairs_in(tmp_path / "out") == {frozenset([f"s{n}", f"p{n}"]) for n in range(100, 120)}
    links = rows_in(tmp_path / "out/mappings.sssom.tsv")
    assert all("same name and height" in link.values() for link in links)


def test_the_links_that_a_model_found_are_no_check_of_it(mixed, apply, tmp_path):
    apply(mixed, staff(tmp_path / "today.csv", range(120, 160)))
    assert len(apply(None, turtle(tmp_path / "new.ttl", "a", range(130, 160)))) >= 30
    assert "held out" not in apply.warnings
