"""A small graph, and ways to load a lexicon for it."""

from lexygen.grammar.lexicon.loading import load_lexica
from lexygen.grammar.meaning.paths import Path, Step
from lexygen.kg.profile.partitions import ClassPartition, Description, Profile, PropertyPartition
from lexygen.kg.rdf.terms import XSD, Literal

EX = "http://example.org/atlas#"
HEADER = "word,kind,gender,preposition,meaning,from,to,forms,language\n"
GRAPH = f"""@prefix ex: <{EX}> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
ex:City rdfs:subClassOf ex:Place .
ex:Arcadia a ex:Country ; rdfs:label "Arcadia" ; ex:capital ex:Alder ; ex:population 900000 .
ex:Borea a ex:Country ; rdfs:label "Borea" ; ex:capital ex:Birch ; ex:population 400000 .
ex:Alder a ex:City ; rdfs:label "Alder" ; ex:country ex:Arcadia ; ex:population 200000 .
ex:Birch a ex:City ; rdfs:label "Birch" ; ex:country ex:Borea ; ex:population 90000 .
ex:Silver a ex:River ; rdfs:label "Silver" ; ex:flowsThrough ex:Alder ; ex:status "Navigable"@en .
"""
PROFILE = Profile(
    classes={EX + name: ClassPartition() for name in ("Country", "City", "River")},
    properties={
        EX + "capital": PropertyPartition(object_classes={EX + "City": 2}),
        EX + "country": PropertyPartition(object_classes={EX + "Country": 2}),
        EX + "flowsThrough": PropertyPartition(object_classes={EX + "City": 1}),
        EX + "population": PropertyPartition(datatypes={XSD + "integer": 4}),
        EX + "founded": PropertyPartition(datatypes={XSD + "gYear": 1}),
        EX + "status": PropertyPartition(datatypes={XSD + "string": 1}),
        EX + "P17": PropertyPartition(),
    },
    descriptions={EX + "P17": Description(labels=[Literal("twin town")])},
    samples={EX + "status": [Literal("Navigable", language="en")]},
    prefixes={"ex": EX},
)


def path(*names):
    return Path.of(*(Step(EX + name.lstrip("^"), name.startswith("^")) for name in names))


def load(folder, content, name="en.csv"):
    file = folder / name
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_lexica([file], PROFILE)


def loaded(folder, content, name="en.csv"):
    entries, problems = load(folder, content, name)
    assert problems == []
    return entries


def essence(entries):
    return [(entry.language, entry.frame, entry.word, entry.sense) for entry in entries]
