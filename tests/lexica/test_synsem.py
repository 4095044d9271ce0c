"""Each pattern of the OntoLex report's synsem module, with words and data of our own."""

import pytest

from lexygen.grammar.lexicon.checking import check_entries

from .atlas import load
from .staff import EX, answer, chatting

PREFIXES = f"""@prefix : <#> . @prefix ex: <{EX}> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix o: <http://www.w3.org/ns/lemon/ontolex#> . @prefix s: <http://www.w3.org/ns/lemon/synsem#> .
@prefix l: <http://www.lexinfo.net/ontology/2.0/lexinfo#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
GRAPH = """
ex:a a ex:Firm ; rdfs:label "Alto" .
ex:b a ex:Firm ; rdfs:label "Basso" ; ex:p1 ex:a ; ex:p3 ex:n ; ex:p4 ex:x, ex:y .
ex:c a ex:Firm ; rdfs:label "Canto" ; ex:p1 ex:b .
ex:n a ex:Region ; rdfs:label "Norland" .
ex:x a ex:Gadget ; rdfs:label "Xylo" ; ex:p5 "2007-03-01"^^xsd:date .
ex:y a ex:Gadget ; rdfs:label "Yarra" ; ex:p5 "2011-03-01"^^xsd:date .
ex:ann a ex:Person ; rdfs:label "Ann" ; ex:p2 ex:bob ; ex:p9 ex:v ; ex:p10 ex:bike, ex:van .
ex:bob a ex:Person ; rdfs:label "Bob" ; ex:p2 ex:cem ; ex:p9 ex:w .
ex:cem a ex:Person ; rdfs:label "Cem" .
ex:bike a ex:K1 ; rdfs:label "Swift" . ex:van a ex:K2 ; rdfs:label "Hauler" .
ex:e1 a ex:E1 ; ex:p6 ex:ann ; ex:p7 ex:x ; ex:p8 ex:bob .
ex:e2 a ex:E1 ; ex:p6 ex:ann ; ex:p7 ex:y ; ex:p8 ex:cem .
ex:e3 a ex:E2 ; ex:p6 ex:cem ; ex:p7 ex:x ; ex:p8 ex:ann .
ex:e4 a ex:E1 ; ex:p6 ex:bob ; ex:p7 ex:x ; ex:p8 ex:cem .
"""
LEXICON = """
:control o:canonicalForm [ o:writtenRep "control"@en ] ; o:denotes ex:p1 ;
  s:synBehavior [ a l:TransitiveFrame ; l:subject :c1 ; l:directObject :c2 ] .
[] a s:OntoMap ; s:subjOfProp :c2 ; s:objOfProp :c1 .

:protege l:partOfSpeech l:noun ; o:canonicalForm [ o:writtenRep "ward"@en ] ;
  s:synBehavior [ a l:NounPPFrame ; l:subject :m1 ; l:prepositionalArg :m2 ] ; o:sense :ward .
:ward s:ontoMapping :ward ; o:reference ex:p2 ; s:subjOfProp :m1 ; s:objOfProp :m2 .
:m2 s:marker :of .

:trade l:partOfSpeech l:verb ; o:canonicalForm [ o:writtenRep "trade"@en ] ;
  s:synBehavior [ a s:SyntacticFrame ; l:subject :t1 ; l:prepositionalArg :t2 ] ;
  o:sense [ o:reference ex:p3 ; s:subjOfProp :t1 ; s:objOfProp :t2 ] .
:t2 s:marker :in .

:unveil l:partOfSpeech l:verb ; o:canonicalForm [ o:writtenRep "unveil"@en ] ;
  s:synBehavior [ a l:TransitivePPFrame ;
    l:subject :u1 ; l:directObject :u2 ; l:prepositionalAdjunct :u3 ] ;
  o:sense [ s:submap [ o:reference ex:p4 ; s:subjOfProp :u1 ; s:objOfProp :u2 ],
    [ o:reference ex:p5 ; s:subjOfProp :u2 ; s:objOfProp :u3 ] ] .
:u3 s:marker :in ; s:optional true .

:lend l:partOfSpeech l:verb ; o:canonicalForm [ o:writtenRep "lend"@en ] ;
  s:synBehavior
    [ a l:TransitivePPFrame ; l:subject :s1 ; l:directObject :d1 ; l:prepositionalArg :r1 ],
    [ a l:DitransitiveFrame ; l:subject :s2 ; l:directObject :d2 ; l:indirectObject :r2 ] ;
  o:sense [ o:reference ex:E1 ; s:submap
    [ o:reference ex:p6 ; s:subjOfProp :event ; s:objOfProp :s1, :s2 ],
    [ o:reference ex:p7 ; s:subjOfProp :event ; s:objOfProp :d1, :d2 ],
    [ o:reference ex:p8 ; s:subjOfProp :event ; s:objOfProp :r1, :r2 ] ] .
:r1 s:marker :to .

:nimble l:partOfSpeech l:adjective ; o:canonicalForm [ o:writtenRep "nimble"@en ] ;
  s:synBehavior [ a l:AdjectivePredicateFrame ; l:copulativeSubject :n ],
    [ a l:AdjectiveAttributiveFrame ; l:attributiveArg :n ] ;
  o:sense [ o:reference [ owl:onProperty ex:p9 ; owl:hasValue ex:v ] ; s:isA :n ] .

:pedal a o:LexicalEntry ; o:sense [ o:reference ex:p10 ; s:propertyRange ex:K1 ; s:semArg :i, :j ] .
"""


@pytest.fixture(scope="module")
def chat(tmp_path_factory):
    folder = tmp_path_factory.mktemp("synsem")
    with chatting(folder, PREFIXES + GRAPH, PREFIXES + LEXICON, "words.ttl") as chat:
        yield chat


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who controls Basso?", {"Alto"}),
        ("What does Basso control?", {"Canto"}),
        ("Who is the ward of Bob?", {"Ann"}),
        ("Which firms trade in Norland?", {"Basso"}),
        ("Who unveiled Xylo?", {"Basso"}),
        ("Which gadgets were unveiled in 2007?", {"Xylo"}),
        ("What did Basso unveil in 2011?", {"Yarra"}),
        ("Who lent Xylo?", {"Ann", "Bob"}),
        ("What was lent to Bob?", {"Xylo"}),
        ("What did Ann lend to Cem?", {"Yarra"}),
        ("Who lent Xylo to Cem?", {"Bob"}),
        ("Which persons are nimble?", {"Ann"}),
        ("What does Ann pedal?", {"Swift"}),
    ],
)
def test_an_entry_means_what_the_report_says(chat, question, expected):
    assert answer(chat, question) == expected


def test_the_check_finds_no_fault(chat):
    knowledge = chat.knowledge
    assert check_entries(knowledge.entries, knowledge.graph, knowledge.profile) == []


def test_maps_that_contradict_each_other_are_reported(tmp_path):
    twice = "[] s:subjOfProp :c1 ; s:objOfProp :c2 ."
    _, problems = load(tmp_path, PREFIXES + LEXICON.split("\n\n")[0] + twice, "a.ttl")
    assert "opposite ways" in problems[0].cause
