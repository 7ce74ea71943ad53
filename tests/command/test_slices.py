"""Files that are slices of one list give the links of that list."""

import random

import pytest
from apply_support import ids_in, rows_in, write


def links_in(folder):
    return {frozenset((row["id_a"], row["id_b"])) for row in rows_in(folder / "matches.csv")}


def agreement(one, other):
    return 2 * len(one & other) / (len(one) + len(other))


def dealt(folder, rows, count):
    rows = random.Random(1).sample(rows, len(rows))
    return [write(folder / f"page{at}.csv", rows[at::count]) for at in range(count)]


@pytest.fixture
def pages(command, register, tmp_path):
    files = dealt(tmp_path, register[1][:2400], 3)
    command("match", *files, "--save-model", tmp_path / "m", "-o", tmp_path / "fit")
    return files


@pytest.mark.parametrize("count", [2, 3, 12])
@pytest.mark.parametrize("words", [(), ("--memory", "1M")])
def test_pages_have_the_links_of_the_whole(command, register, tmp_path, count, words):
    folder, rows = register
    command("match", *dealt(tmp_path, rows[:2400], count), *words, "-o", tmp_path / "out")
    assert agreement(links_in(tmp_path / "out"), links_in(folder / "fit")) > 0.99


def test_each_row_keeps_its_file(pages, tmp_path):
    given = {row["id"]: str(page) for page in pages for row in rows_in(page)}
    assert {row["id"]: row["file"] for row in rows_in(tmp_path / "fit/records.csv")} == given


def test_the_user_can_say_that_they_are_registers(command, pages, tmp_path):
    command("match", *pages, "--duplicates", "no", "-o", tmp_path / "out")
    page_of = {row["id"]: page for page in pages for row in rows_in(page)}
    assert all(len({page_of[end] for end in pair}) == 2 for pair in links_in(tmp_path / "out"))


def test_the_user_can_say_that_they_are_one_list(command, register, tmp_path):
    """Cut by the alphabet, most copies are in one file."""
    folder, rows = register
    ordered = sorted(rows[:2400], key=lambda row: list(row.values())[1])
    files = write(tmp_path / "a.csv", ordered[:1200]), write(tmp_path / "z.csv", ordered[1200:])
    command("match", *files, "--duplicates", "yes", "-o", tmp_path / "out")
    assert agreement(links_in(tmp_path / "out"), links_in(folder / "fit")) > 0.99


def test_a_new_row_joins_its_like_in_any_page(pages, apply, tmp_path):
    old = ids_in(tmp_path / "fit")
    copied = [row for page in pages for row in rows_in(page)[:5]]
    new = write(tmp_path / "new.csv", [row | {"id": "new-" + row["id"]} for row in copied])
    ids = apply(tmp_path / "m", new, "--as", pages[1].name)
    assert ids == {"new-" + row["id"]: old[row["id"]] for row in copied}
    assert {row["file"] for row in rows_in(tmp_path / "out/records.csv")} == {str(pages[1])}


def test_a_search_finds_the_rows_of_each_page(command, pages, tmp_path):
    asked = [rows_in(page)[0] for page in pages]
    new = write(tmp_path / "new.csv", [row | {"id": "new-" + row["id"]} for row in asked])
    command("apply", tmp_path / "m", new, "--as", pages[0].name, "--top", 5, "-o", tmp_path / "out")
    found = {(row["node"], row["candidate"]) for row in rows_in(tmp_path / "out/candidates.tsv")}
    for page, row in zip(pages, asked, strict=True):
        assert (f"file:page0.csv#new-{row['id']}", f"file:{page.name}#{row['id']}") in found


def test_names_that_are_the_ids_of_two_registers_keep_neighbours_apart(command, register, tmp_path):
    people = {f"{row['given_name']} {row['family_name']}" for row in register[1]}
    draw = random.Random(2)
    towns = ["".join(draw.choices("aeioubdklmnprst", k=7)) for _ in range(50)]
    rows = [{"id": name, "city": draw.choice(towns)} for name in draw.sample(sorted(people), 280)]
    files = write(tmp_path / "a.csv", rows[:200]), write(tmp_path / "b.csv", rows[80:])
    command("match", *files, "--id", "id", "-o", tmp_path / "out")
    assert (
        agreement(links_in(tmp_path / "out"), {frozenset([r["id"]]) for r in rows[80:200]}) > 0.95
    )
