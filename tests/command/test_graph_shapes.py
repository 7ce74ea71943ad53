"""The same facts give the same links, whether they are literals or nodes."""

import random

import pytest

PREFIXES = (
    "@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."
)
WORKS, COPIED = 300, 120


def word(draw):
    return "".join(draw.choice("bdfgklmnprstvz") + draw.choice("aeiou") for _ in range(3))


def made_records():
    """Each is (work, copy, title, authors, year). A copy lacks a word of the title."""
    draw = random.Random(0)
    people = [f"{word(draw)} {word(draw)}".title() for _ in range(150)]
    for work in range(WORKS):
        title, authors = [word(draw) for _ in range(6)], draw.sample(people, draw.randint(1, 3))
        year = draw.randint(1950, 2020)
        for copy in range(2 if work < COPIED else 1):
            yield work, copy, " ".join(title[copy:]), authors, year


def named(kind, name):
    return f":{kind}_{name.replace(' ', '_')}"


def shared_nodes(node, title, authors, year, _):
    yield f'{node} :title "{title}" ; :year {named("y", str(year))} .'
    yield f'{named("y", str(year))} a :Year ; rdfs:label "{year}" .'
    for author in authors:
        yield f"{node} :author {named('p', author)} ."
        yield f'{named("p", author)} a :Person ; rdfs:label "{author}" .'


def own_part(node, title, authors, year, _):
    yield f'{node} :authors "{", ".join(authors)}" ; :details {node}_d .'
    yield f'{node}_d a :Details ; :title "{title}" ; :year "{year}" .'


def literals(node, title, authors, year, _):
    yield f'{node} :title "{title}" ; :authors "{", ".join(authors)}" ; :year "{year}" .'


def idle_neighbour(node, title, authors, year, draw):
    shelf = draw.randrange(25)
    yield from literals(node, title, authors, year, draw)
    yield f'{node} :shelf :s{shelf} . :s{shelf} a :Shelf ; rdfs:label "shelf {shelf}" .'


def links_in(shape, known, command, folder):
    draw, lines = random.Random(1), [PREFIXES]
    for work, copy, *facts in made_records():
        lines += [f":w{work}_{copy} a :Work .", *shape(f":w{work}_{copy}", *facts, draw)]
    lines += [f":w{n}_0 <http://www.w3.org/2002/07/owl#sameAs> :w{n}_1 ." for n in range(known)]
    (folder / "works.ttl").write_text("\n".join(lines))
    command("match", folder / "works.ttl", "-o", folder / "out", "--force")
    links = [line.split()[:3:2] for line in (folder / "out/links.nt").read_text().splitlines()]
    ends = [sorted(end[1:-1].rpartition("/")[2] for end in link) for link in links]
    return {tuple(pair) for pair in ends if not pair[0].endswith("_d")}


@pytest.mark.parametrize("known", [0, 110])
@pytest.mark.parametrize("shape", [shared_nodes, own_part, idle_neighbour])
def test_nodes_find_every_copy_and_no_more_than_literals_do(command, tmp_path, shape, known):
    copies = {(f"w{work}_0", f"w{work}_1") for work in range(known, COPIED)}
    by_literals = links_in(literals, 0, command, tmp_path)
    assert len(by_literals) <= COPIED + 2
    assert copies <= links_in(shape, known, command, tmp_path) <= copies | by_literals


def test_a_rejected_pair_is_not_asked_about_again(command, tmp_path):
    lines = [PREFIXES, ":w298_0 :cites :w299_0 ."]
    for work, copy, *facts in made_records():
        lines += [f":w{work}_{copy} a :Work .", *literals(f":w{work}_{copy}", *facts, None)]
    (tmp_path / "works.ttl").write_text("\n".join(lines))
    denial = ":w0_0 <http://www.w3.org/2002/07/owl#differentFrom> :w0_1 ."
    (tmp_path / "denied.ttl").write_text(f"{PREFIXES}\n{denial}")
    words = tmp_path / "works.ttl", "--links", tmp_path / "denied.ttl", "-o", tmp_path / "out"
    command("match", *words)
    assert "/w1_1>" in (tmp_path / "out/links.nt").read_text()
    for name in ("links.nt", "review.csv"):
        rows = (tmp_path / "out" / name).read_text().splitlines()
        assert not [row for row in rows if "/w0_0" in row and "/w0_1" in row]
