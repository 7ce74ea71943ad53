"""Writes graph.ttl, known.ttl and hidden.ttl: three made-up sources that repeat each other.

The drugs and genes are real. The statements are drawn at random, and are no medical advice.
"""

import itertools
import random
from dataclasses import dataclass
from pathlib import Path

GENES = {
    "CYP2C9": ("warfarin phenytoin celecoxib", "bleeding toxicity"),
    "CYP2C19": ("clopidogrel citalopram omeprazole", "thrombosis poor-response"),
    "CYP2D6": ("codeine tamoxifen nortriptyline", "poor-response toxicity"),
    "TPMT": ("azathioprine mercaptopurine", "leukopenia toxicity"),
    "DPYD": ("fluorouracil capecitabine", "neutropenia diarrhoea"),
    "SLCO1B1": ("simvastatin atorvastatin", "myopathy poor-response"),
    "UGT1A1": ("irinotecan atazanavir", "neutropenia jaundice"),
}
PREFIXES = """\
@prefix : <http://example.org/pgx/> .
@prefix lit: <http://example.org/literature/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""
AXIOMS = """
:CuratedRelationship rdfs:subClassOf :Relationship .
:MinedRelationship rdfs:subClassOf :Relationship .
:ObservedRelationship rdfs:subClassOf :Relationship .
:Allele rdfs:subClassOf :GeneticFactor .
:Gene rdfs:subClassOf :GeneticFactor .
:causes owl:inverseOf :isCausedBy .
:raisesRiskOf rdfs:subPropertyOf :leadsTo .
"""


@dataclass(frozen=True)
class Statement:
    drug: str
    gene: str
    allele: str  # The gene itself where no allele is named.
    effect: str


def entities() -> list[str]:
    lines = []
    for gene, (drugs, effects) in GENES.items():
        lines.append(f':{gene} a :Gene ; rdfs:label "{gene}" .')
        lines += [f":{gene}-{star} a :Allele ; :partOf :{gene} ." for star in (2, 3)]
        lines += [f":{drug} a :Drug ; owl:sameAs lit:{drug} ." for drug in drugs.split()]
        lines += [f":{effect} a :Phenotype ." for effect in effects.split()]
    return list(dict.fromkeys(lines))


def describe(name: str, said: Statement, source: str) -> str:
    """Each source has its own names and predicates, which the axioms reconcile."""
    label = f'rdfs:label "{said.drug} with {said.allele}: {said.effect}"'
    start = f"{name} a :{source}Relationship ; {label} ;\n  "
    if source == "Curated":
        causes = f":{said.drug} :causes {name} . :{said.allele} :causes {name} ."
        return start + f":leadsTo :{said.effect} .\n{causes}"
    drug = f"lit:{said.drug}" if source == "Mined" else f":{said.drug}"
    return start + f":isCausedBy {drug}, :{said.allele} ; :raisesRiskOf :{said.effect} ."


def relation(first: Statement, second: Statement) -> str | None:
    if first == second:
        return "owl:sameAs"
    same_case = (first.drug, first.gene, first.effect) == (second.drug, second.gene, second.effect)
    if same_case and second.allele == second.gene:
        return "skos:broadMatch"
    if same_case and first.allele == first.gene:
        return "skos:narrowMatch"
    return "skos:closeMatch" if same_case else None


def main() -> None:
    chance = random.Random(0)
    statements = [
        Statement(drug, gene, allele, effect)
        for gene, (drugs, effects) in GENES.items()
        for drug, effect in itertools.product(drugs.split(), effects.split())
        for allele in (gene, f"{gene}-2", f"{gene}-3")
    ]
    repeated = [
        said
        for said in chance.sample(statements, 60)
        for _ in range(chance.choice([2, 3, 4, 5, 11]))
    ]
    chance.shuffle(repeated)
    named = {f":r{number}": said for number, said in enumerate(repeated, 1)}
    graph = [
        describe(name, said, chance.choice(["Curated", "Mined", "Observed"]))
        for name, said in named.items()
    ]

    unlinked = set(chance.sample(list(named), len(named) // 5))
    known: list[str] = []
    hidden: list[str] = []
    for (a, first), (b, second) in itertools.combinations(named.items(), 2):
        if predicate := relation(first, second):
            (hidden if unlinked & {a, b} else known).append(f"{a} {predicate} {b} .")

    for file, lines in [
        ("graph.ttl", [AXIOMS, *entities(), "", *graph]),
        ("known.ttl", known),
        ("hidden.ttl", hidden),
    ]:
        Path(__file__).with_name(file).write_text("\n".join([PREFIXES, *lines, ""]))


if __name__ == "__main__":
    main()
