import io

import pytest
import rdflib

from lexygen.grammar.language.entry import Form, Frame, Sense, Word
from lexygen.grammar.lexicon.loading import load_lexica
from lexygen.grammar.lexicon.ontolex_export import write_ontolex
from lexygen.grammar.lexicon.sheet import sheet_rows
from lexygen.kg.rdf.terms import Iri
from lexygen.kg.support.resources import ROOT
from lexygen.kg.support.spreadsheets import workbook, write_table

from .atlas import EX, HEADER, PROFILE, essence, load, loaded, path

PREFIXES = f"""@prefix : <#> . @prefix ex: <{EX}> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix lexinfo: <http://www.lexinfo.net/ontology/2.0/lexinfo#> .
@prefix oils: <http://lemon-model.net/oils#> .
"""
W3C = (
    PREFIXES + "@prefix o: <http://www.w3.org/ns/lemon/ontolex#> . "
    "@prefix s: <http://www.w3.org/ns/lemon/synsem#> .\n"
)
OLD = (
    PREFIXES
    + "@prefix o: <http://lemon-model.net/lemon#> . @prefix s: <http://lemon-model.net/lemon#> .\n"
)
RIVER = ':river o:canonicalForm [ o:writtenRep "river"@en ] ; o:denotes ex:River .\n'
EVERY_KIND = r'''Gewässer,class,n,,River|City,,,,de
Metropole,class,,,population >= 1000000,City,,plural: Metropolis,de
Hauptstadt,class,f,,^capital,City,Country,,de
durch|führen,verb,,in; an,flowsThrough/^capital|P17,River,Country|City,,de
cross,verb,,,^flowsThrough,,,past: crost; participle: crost,en
seat,noun,,of,self,,,,en
be born,verb,,in,country,,,,en
old,adjective,,,founded < 1800,,,,en
foreign,adjective,,,country != ex:Borea,,,,en
odd,adjective,,,"status = ""a \"" ; } b""@en",,,,en
thin,adjective,,,"population = ""1.234""^^xsd:decimal",,,,en
piccolo,gradable,,,less country/population,City,,,it
en,preposition,,,country,City,Country,,es
"=Borea, the North\; Land",name,,,ex:Borea,,,,en
open,name,,,"""x = y""",,,,en
'''


@pytest.mark.parametrize("prefixes", [W3C, OLD])
def test_arguments_give_the_direction(tmp_path, prefixes):
    text = """:lexicon o:language "de" ; o:entry :sitz .
:sitz lexinfo:partOfSpeech lexinfo:noun ; lexinfo:gender lexinfo:masculine ;
  o:canonicalForm [ o:writtenRep "Ort"@en ] ;
  o:otherForm [ o:writtenRep "Örter" ; lexinfo:number lexinfo:plural ] ;
  s:synBehavior [ a lexinfo:NounPPFrame ;
    lexinfo:copulativeArg :x ; lexinfo:prepositionalAdjunct :y ] ;
  o:sense :one, [ o:reference ex:capital ; s:subjOfProp :y ; s:objOfProp :x ] .
:one o:reference ex:country .
:map s:ontoMapping :one ; s:subjOfProp :x ; s:objOfProp :y ;
  s:condition [ s:propertyDomain ex:City ; s:propertyRange ex:Country ] .
:y s:marker :von .
:von o:canonicalForm [ o:writtenRep "von"@de ] .
"""
    first, second = loaded(
        tmp_path, "\ufeff" + (prefixes + text).replace("\n", "\r\n"), "WORDS.TTL"
    )
    assert (first.language, first.frame) == ("de", Frame.NOUN_PP)
    assert first.word == Word("Ort", "m", ("von",), ((Form.PLURAL, "Örter"),))
    assert first.sense == Sense(path("^country"), (EX + "Country",), (EX + "City",))
    assert second.sense == Sense(path("capital"))
    assert first.source.endswith("WORDS.TTL:6")


def test_adjectives(tmp_path):
    text = """:small o:canonicalForm [ o:writtenRep "small"@en ] ; o:sense [ o:reference :scale ;
  s:condition [ s:propertyDomain ex:Country ; s:propertyRange ex:City ] ] .
:scale a oils:CovariantScalar ; oils:boundTo ex:population ;
  oils:degree <http://lemon-model.net/oils/low> .
:borean o:canonicalForm [ o:writtenRep "Borean"@en ] ; lexinfo:partOfSpeech lexinfo:adjective ;
  s:synBehavior [ a lexinfo:AdjectiveAttributiveFrame ], [ a lexinfo:AdjectivePredicateFrame ] ;
  o:sense [ o:reference [ owl:onProperty ex:country ; owl:hasValue ex:Borea ] ] .
"""
    senses = {entry.frame: entry.sense for entry in loaded(tmp_path, OLD + text, "a.ttl")}
    assert senses == {
        Frame.GRADABLE: Sense(path("population"), (EX + "City",), covariant=False),
        Frame.ADJECTIVE: Sense(path("country"), value=Iri(EX + "Borea")),
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (":lake o:canonicalForm ; ; o:denotes ex:Lake .", "Not valid Turtle"),
        (':lake o:canonicalForm [ o:writtenRep "lake"@en ] .', "lake: The entry has no sense"),
        (':lake o:canonicalForm [ o:writtenRep "lac"@fr ] ; o:denotes ex:River .', "language 'fr'"),
        (':lake o:canonicalForm [ o:writtenRep "lake"@en ] ; o:sense [] .', "has no reference"),
        (
            ':lake o:canonicalForm [ o:writtenRep "lake"@en ] ; lexinfo:partOfSpeech lexinfo:verb ;'
            " o:denotes _:loop . _:loop owl:inverseOf _:loop .",
            "nested more than 16 deep",
        ),
    ],
)
def test_a_malformed_entry_is_reported_and_the_others_load(tmp_path, text, cause):
    entries, (problem,) = load(tmp_path, f"{W3C}{text}\n{RIVER}", "a.ttl")
    assert [entry.word.lemma for entry in entries] == ["river"]
    assert problem.place.endswith("a.ttl:5")
    assert cause in problem.cause


def as_csv(entries, prefixes):
    text = io.StringIO()
    write_table(sheet_rows(entries, prefixes), text)
    return text.getvalue()


def as_workbook(entries, prefixes):
    return workbook(sheet_rows(entries, prefixes))


@pytest.mark.parametrize(
    ("name", "write"), [("a.ttl", write_ontolex), ("a.csv", as_csv), ("a.xlsx", as_workbook)]
)
def test_every_kind_of_entry_survives_export(tmp_path, name, write):
    entries = loaded(tmp_path, HEADER + EVERY_KIND)
    assert {entry.frame for entry in entries} == set(Frame)
    assert essence(loaded(tmp_path, write(entries, {"atlas": EX}), name)) == essence(entries)


@pytest.mark.parametrize("preset", ["demo", "dbpedia"])
def test_the_presets_keep_their_meanings_in_ontolex(tmp_path, preset):
    entries, problems = load_lexica([ROOT / "data" / preset / "lexicon"], PROFILE)
    again = loaded(tmp_path, write_ontolex(entries, {}), "a.ttl")
    assert problems == []
    assert [entry.sense for entry in again] == [entry.sense for entry in entries]


def test_another_parser_reads_the_export(tmp_path):
    turtle = write_ontolex(loaded(tmp_path, HEADER + EVERY_KIND), {"ex": EX})
    written = rdflib.URIRef("http://www.w3.org/ns/lemon/ontolex#writtenRep")
    texts = set(rdflib.Graph().parse(data=turtle, format="turtle").objects(None, written))
    assert rdflib.Literal("führt durch", lang="de") in texts
