"""Two small graphs, one with opaque and rare terms and one with plain ones, and their grammars."""

from contextlib import contextmanager
from itertools import product
from random import Random

from lexygen.exygen.profiling import GraphOptions, prepare
from lexygen.grammar import Grammar

EX = "http://example.org/workshop#"
GRAPH = f"""@prefix : <{EX}> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:ada a :Employee ; rdfs:label "Ada" ; :salary 70 ; :P7 :bo, :cy ; :P8 :ulm ; :P9 12 .
:bo a :Employee ; rdfs:label "Bo" ; :salary 50 ; :P7 :di ; :P8 :graz ; :P9 30 .
:cy a :Employee ; rdfs:label "Cy" ; :salary 40 ; :P8 :ulm ; :P9 5 .
:di a :Employee ; rdfs:label "Dina" ; :salary 45 ; :P8 :graz ; :P9 9 .
:ulm a :City ; rdfs:label "Ulm" ; :population 120000 ; :salinity 2.5 ; :archaeologist :cy .
:graz a :City ; rdfs:label "Graz" ; :population 290000 ; :salinity 1.5 .
:flux a :Lubricant ; rdfs:label "Fluxol" ; :porosity 0.2 ; :solubility 8 ; :P5 :ada .
:glide a :Lubricant ; rdfs:label "Glidex" ; :porosity 0.4 ; :solubility 3 ; :P5 :bo .
:k1 a :C3 ; rdfs:label "Kestrel" ; :P8 :ulm .
:k2 a :C3 ; rdfs:label "Merlin" ; :P8 :graz .
"""


def _business():
    random = Random(0)
    towns = {"Ulm": "Arcadia", "Graz": "Arcadia", "Lugo": "Borea", "Pisa": "Borea", "Bern": "Borea"}
    departments = ["Ironworks", "Glazing", "Joinery"]
    people = ["Ada", "Boris", "Cleo", "Dario", "Edith", "Fritz", "Greta", "Hugo", "Ines", "Jonas"]
    suppliers = ["Norvik", "Ostara", "Pellam", "Quintus"]
    lines = [f"@prefix : <{EX}> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."]

    def add(name, kind, **facts):
        told = "".join(f" ; :{prop} {value}" for prop, value in facts.items())
        lines.append(f':{name} a :{kind} ; rdfs:label "{name}"{told} .')

    def one_of(names):
        return f":{random.choice(list(names))}"

    def amount(low, high):
        return random.randrange(low, high)

    for country in dict.fromkeys(towns.values()):
        add(country, "Country")
    for town, country in towns.items():
        add(town, "City", country=f":{country}", population=amount(20_000, 900_000))
    for name in departments:
        add(name, "Department", budget=amount(3_000, 90_000))
    for name in people:
        born = f'"{amount(1950, 2000)}-0{amount(1, 9)}-12"^^<http://www.w3.org/2001/XMLSchema#date>'
        places = {"department": one_of(departments), "birthPlace": one_of(towns)}
        add(name, "Employee", salary=amount(3_000, 9_000), birthDate=born, **places)
    for name in suppliers:
        add(name, "Supplier", city=one_of(towns))
    for start, end in product(["Vel", "Tor", "Mar", "Sil"], ["dex", "nova", "tron"]):
        figures = {"price": amount(5, 500), "weight": amount(1, 900)}
        colour = f'"{random.choice(["teal", "ochre", "mauve"])}"'
        add(start + end, "Product", supplier=one_of(suppliers), color=colour, **figures)
    return "\n".join(lines)


BUSINESS = _business()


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
    result = prepared.graph.query(understanding.reading.sparql, trusted=True)
    if result.boolean is not None:
        return result.boolean
    return {row[-1].value.removeprefix(EX) for row in result.rows()}
