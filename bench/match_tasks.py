"""The matching tasks of the benchmark: what each run is given, and how it is scored."""

import csv
import gzip
import hashlib
import lzma
import os
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import rdflib

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("SAMEISH_DATA", ROOT.parent / "shared/data")) / "match"
SAME_AS = "<http://www.w3.org/2002/07/owl#sameAs>"
PGX_CLASS = "http://pgxo.loria.fr/PharmacogenomicRelationship"
WORK_CLASS = "http://erlangen-crm.org/efrbroo/F22_Self-Contained_Expression"


@dataclass
class Task:
    arguments: list[str | Path]
    gold: Path
    score: str  # closed, open, complete, or relations: the mean of their complete scores
    published: str = ""
    without: list[str] = field(default_factory=list)  # The kinds of evidence worth ablating.


def lines_of(path: Path) -> list[str]:
    openers: dict[str, Callable[..., Any]] = {".xz": lzma.open, ".gz": gzip.open}
    with openers.get(path.suffix, open)(path, "rt", encoding="utf-8") as file:
        return file.read().split("\n")[:-1]


def graph_of(path: Path, syntax: str) -> rdflib.Graph:
    return rdflib.Graph().parse(data=gzip.decompress(path.read_bytes()), format=syntax)


def written(path: Path, lines: Iterable[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def pgx(scratch: Path, hashed: bool = False, share: float = 1) -> Task:
    graph, train, test = (DATA / f"pgx/{name}.nt.gz" for name in ("graph", "train", "test"))
    target_class = PGX_CLASS
    if hashed:
        graph, train, test = (
            written(scratch / path.stem, map(opaque, lines_of(path)))
            for path in (graph, train, test)
        )
        target_class = opaque(f"<{PGX_CLASS}>")[1:-1]
    if share < 1:
        links = lines_of(train) + lines_of(test)
        random.Random(0).shuffle(links)
        known = int(share * len(links))
        train = written(scratch / "known.nt", links[:known])
        test = written(scratch / "hidden.nt", links[known:])
    arguments: list[str | Path] = [graph, "--links", train, "--class", target_class]
    plain = not hashed and share == 1
    return Task(arguments, test, "relations", without=["roles"] if plain else [])


def opaque(text: str) -> str:
    """All IRIs outside rdf, rdfs, owl and skos become hashes."""
    return re.sub(
        r"<(?!http://www\.w3\.org/(?:1999/02|2000/01|2002/07|2004/02))[^>\s]*>",
        lambda iri: f"<urn:h:{hashlib.sha1(iri[0].encode()).hexdigest()[:16]}>",
        text,
    )


def scrambled(path: Path, scratch: Path) -> Path:
    """A copy in which neither a name nor the order of the triples tells anything."""
    lines = [opaque(line) for line in lines_of(path)]
    random.Random(path.name).shuffle(lines)
    return written(scratch / path.stem, lines)


def two_graphs(
    scratch: Path, name: str, closed: bool, links: bool = True, names: bool = False
) -> Task:
    def part(stem: str) -> Path:
        return scrambled(next((DATA / name).glob(f"{stem}.nt.*")), scratch)

    arguments: list[str | Path] = [part("a"), part("b")]
    if links:
        arguments += ["--links", part("train")]
    if names:
        arguments += ["--with", part("a.names"), "--with", part("b.names")]
    test = part("test")
    if closed:
        ends = re.findall(r"<(urn:h:\w+)>", test.read_text(encoding="utf-8"))
        random.Random(0).shuffle(ends)
        arguments += ["--targets", written(scratch / "targets.txt", ends)]
        arguments += ["--threshold", "0", "--top", "10"]
    return Task(arguments, test, "closed" if closed else "open")


def varied(task: Task, published: str = "", without: str = "", flags: str = "") -> Task:
    return Task(
        [*task.arguments, *flags.split()], task.gold, task.score, published, without.split()
    )


def musicbrainz(scratch: Path, as_tables: bool) -> Task:
    folder = DATA / "musicbrainz-20k"
    sources = [folder / f"s{number}.nt.gz" for number in range(5)]
    train, test = folder / "train.nt.gz", folder / "test.nt.gz"
    if not as_tables:
        return Task([*sources, "--links", train], test, "open", without=["text", "values"])
    places: dict[str, str] = {}
    for number, source in enumerate(sources):
        rows: dict[str, dict[str, str]] = defaultdict(dict)
        for node, predicate, value in sorted(graph_of(source, "nt")):
            if isinstance(value, rdflib.Literal):
                column = "c" + hashlib.sha1(f"{number}{predicate}".encode()).hexdigest()[:6]
                rows[str(node)][column] = str(value)
        sources[number] = scratch / f"s{number}.csv"
        with sources[number].open("w", newline="", encoding="utf-8") as file:
            table = csv.DictWriter(file, ["id", *sorted({c for row in rows.values() for c in row})])
            table.writeheader()
            for row, name in enumerate(random.Random(number).sample(list(rows), len(rows))):
                table.writerow({"id": row, **rows[name]})
                places[f"<{name}>"] = f"s{number}.csv#{row}"
    train, test = (
        written(
            scratch / f"{path.stem}.tsv",
            ("\t".join(places[end] for end in link.split()[:3:2]) for link in lines_of(path)),
        )
        for path in (train, test)
    )
    return Task([*sources, "--links", train], test, "open")


def restaurants(_: Path) -> Task:
    folder = DATA / "oaei2010-restaurants"
    arguments: list[str | Path] = [folder / "restaurant1.rdf", folder / "restaurant2.rdf.gz"]
    for side in "12":
        arguments += ["--class", f"http://www.okkam.org/ontology_restaurant{side}.owl#Restaurant"]
    return Task(arguments, folder / "restaurant1_restaurant2_goldstandard.rdf", "complete")


def doremus(scratch: Path, removed: int) -> Task:
    folder = DATA / "doremus-ht"
    sources, gold = [folder / "source.ttl.gz", folder / "target.ttl.gz"], folder / "refDHT.rdf"
    if removed:
        ends = re.findall(r"entity[12] rdf:resource=[\"']([^\"']+)", gold.read_text())
        pairs = random.Random(0).sample(
            list(zip(ends[::2], ends[1::2], strict=True)), len(ends) // 2
        )
        for side in range(2):
            graph = graph_of(sources[side], "turtle")
            for pair in pairs[side * removed : (side + 1) * removed]:
                graph.remove((rdflib.URIRef(pair[side]), None, None))
                graph.remove((None, None, rdflib.URIRef(pair[side])))
            sources[side] = written(
                scratch / f"{side}.nt", sorted(graph.serialize(format="nt").split("\n"))
            )
        gold = written(
            scratch / "gold.nt", (f"<{a}> {SAME_AS} <{b}> ." for a, b in pairs[2 * removed :])
        )
    return Task([*sources, "--class", WORK_CLASS], gold, "complete")


def duplicates(scratch: Path, people: int = 2000) -> Task:
    """Two thirds of the people have one to nine mistyped copies in the second source."""
    draw = random.Random(0)

    def words(count: int) -> list[str]:
        syllables = [c + v for c in "bdfghklmnprstvwz" for v in "aeiou"]
        return ["".join(draw.choices(syllables, k=draw.randint(2, 4))) for _ in range(count)]

    def common(values: list[str]) -> str:
        return values[int(len(values) * draw.random() ** 2)]

    def mistyped(text: str) -> str:
        at = draw.randrange(len(text))
        return text[:at] + draw.choice(["", draw.choice(text), text[at] * 2]) + text[at + 1 :]

    given, family, streets, towns = words(300), words(1200), words(500), words(60)
    records: list[list[tuple[int, list[str]]]] = [[], []]
    for person in range(people + people // 4):
        born = f"{draw.randint(1930, 2005)}-{draw.randint(1, 12):02}-{draw.randint(1, 28):02}"
        street = f"{draw.randint(1, 200)} {common(streets)} street"
        fields = [common(given), common(family), born, street, common(towns)]
        fields.append(str(draw.randrange(10**7, 10**8)))
        if person < people:
            records[0].append((person, fields))
        for _ in range(draw.randint(1, 9) if person >= people // 3 else 0):
            copy = [mistyped(value) if draw.random() < 0.25 else value for value in fields]
            records[1].append((person, [value if draw.random() > 0.1 else "" for value in copy]))
    nodes: dict[int, list[str]] = defaultdict(list)
    sources: list[str | Path] = []
    for side, rows in enumerate(records):
        draw.shuffle(rows)
        triples = []
        for row, (person, values) in enumerate(rows):
            nodes[person].append(node := f"<urn:side{side}:{row}>")
            triples += [f'{node} <urn:field{side}:{i}> "{v}" .' for i, v in enumerate(values) if v]
        sources.append(written(scratch / f"{side}.nt", triples))
    links = (
        f"{a} {SAME_AS} {b} ." for group in nodes.values() for a in group for b in group if a < b
    )
    return Task(sources, written(scratch / "gold.nt", links), "complete")


DBP = "dbp15k-zh-en"
STRUCTURE = "neighbours propagation"
TASKS: dict[str, Callable[[Path], Task]] = {
    "pgx": pgx,
    "pgx-hashed": lambda at: pgx(at, hashed=True),
    "pgx-random-half": lambda at: pgx(at, share=0.5),
    "pgx-thorough": lambda at: varied(pgx(at), flags="--thorough"),
    "dbp-closed": lambda at: varied(two_graphs(at, DBP, True), ".835", STRUCTURE),
    "dbp-open": lambda at: two_graphs(at, DBP, False),
    "dbp-thorough": lambda at: varied(two_graphs(at, DBP, True), ".835", flags="--thorough"),
    "dbp-names": lambda at: varied(
        two_graphs(at, DBP, True, names=True), without="text values " + STRUCTURE
    ),
    "dbp-names-alone": lambda at: varied(
        two_graphs(at, DBP, True, links=False, names=True), ".952 .959"
    ),
    "srprs": lambda at: two_graphs(at, "srprs-en-fr", True),
    "musicbrainz": lambda at: musicbrainz(at, False),
    "musicbrainz-csv": lambda at: musicbrainz(at, True),
    "restaurants": restaurants,
    "doremus": lambda at: doremus(at, 0),
    "doremus-partial": lambda at: doremus(at, 48),
    "duplicates": duplicates,
    "contea": lambda at: two_graphs(at, "contea-fr-en", False),
}
