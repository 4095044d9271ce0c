import gzip

import pytest
from pyoxigraph import RdfFormat, Store

from lexygen.kg.support.resources import ROOT

FILE = ROOT / "data" / "demo" / "graph.ttl.gz"
PREFIXES = {
    "": "https://example.org/demo/vocabulary#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
}
FLAWS = {
    "a one-sided border": "?x :borders ?y FILTER NOT EXISTS { ?y :borders ?x }",
    "a capital abroad": "?x :capital ?y FILTER NOT EXISTS { ?y :country ?x }",
    "namesakes under one IRI": "?x :population ?a, ?b FILTER (?a < ?b)",
    "two labels in a language": "?x rdfs:label ?a, ?b FILTER (?a != ?b && LANG(?a) = LANG(?b))",
    "a discovery by no one": "?x :discoveryYear [] FILTER NOT EXISTS { ?x :discoveredBy [] }",
    "a name not mended": '?x a :Person ; rdfs:label ?a FILTER REGEX(?a, "[.,;/]| and ")',
    "a missing language": """
        VALUES ?class { :Country :Continent :Element :Category }
        VALUES ?language { "en" "de" "it" "es" }
        ?x a ?class FILTER NOT EXISTS { ?x rdfs:label ?a FILTER (LANG(?a) = ?language) }""",
}


@pytest.fixture(scope="module")
def store():
    loaded = Store()
    loaded.load(gzip.decompress(FILE.read_bytes()), RdfFormat.TURTLE)
    return loaded


def values(store, pattern):
    return [row["x"].value for row in store.query(f"SELECT ?x {{ {pattern} }}", prefixes=PREFIXES)]


def test_it_is_small_and_whole(store):
    assert FILE.stat().st_size < 2_000_000
    assert sorted(map(int, values(store, "[] :atomicNumber ?x"))) == list(range(1, 119))
    assert len(values(store, "?x a :Country")) == 250


def test_the_spellings_of_a_discoverer_are_one_person(store):
    found = values(store, '[] :symbol ?x ; :discoveredBy/rdfs:label "William Ramsay"')
    assert sorted(found) == ["Ar", "He", "Kr", "Ne", "Xe"]


@pytest.mark.parametrize("flaw", FLAWS)
def test_it_is_free_of(store, flaw):
    assert values(store, FLAWS[flaw]) == []
