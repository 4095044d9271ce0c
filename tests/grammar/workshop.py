"""A small graph with some opaque and some rare terms, and a grammar for any graph."""

from contextlib import contextmanager

from lexygen.exygen.profiling import GraphOptions, prepare
from lexygen.grammar import Grammar

EX = "http://example.org/workshop#"
GRAPH = f"""@prefix : <{EX}> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:ada a :Employee ; rdfs:label "Ada" ; :salary 70 ; :P7 :bo, :cy ; :P8 :ulm ; :P9 12 .
:bo a :Employee ; rdfs:label "Bo" ; :salary 50 ; :P7 :di ; :P8 :graz ; :P9 30 .
:cy a :Employee ; rdfs:label "Cy" ; :salary 40 ; :P8 :ulm ; :P9 5 .
:di a :Employee ; rdfs:label "Di" ; :salary 45 ; :P8 :graz ; :P9 9 .
:ulm a :City ; rdfs:label "Ulm" ; :population 120000 ; :salinity 2.5 ; :librarian :cy .
:graz a :City ; rdfs:label "Graz" ; :population 290000 ; :salinity 1.5 .
:flux a :Lubricant ; rdfs:label "Fluxol" ; :porosity 0.2 ; :solubility 8 ; :P5 :ada .
:glide a :Lubricant ; rdfs:label "Glidex" ; :porosity 0.4 ; :solubility 3 ; :P5 :bo .
:k1 a :C3 ; rdfs:label "Kestrel" ; :P8 :ulm .
:k2 a :C3 ; rdfs:label "Merlin" ; :P8 :graz .
"""


@contextmanager
def opened(folder, turtle=GRAPH):
    """The prepared graph."""
    (folder / "graph.ttl").write_text(turtle, encoding="utf-8")
    with prepare(folder / "graph.ttl", folder / "cache", GraphOptions(workers=1)) as prepared:
        yield prepared


def grammar_of(prepared, **options):
    return Grammar(prepared.graph, prepared.profile, prepared.names, **options)


def answer(prepared, understanding):
    """The last column, without the namespace; None if there is no reading."""
    if understanding.reading is None:
        return None
    result = prepared.graph.query(understanding.reading.sparql)
    if result.boolean is not None:
        return result.boolean
    return {row[-1].value.removeprefix(EX) for row in result.rows()}
