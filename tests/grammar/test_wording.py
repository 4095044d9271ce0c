"""What "Understood as" says."""

from random import Random

import pytest

from lexygen.agent import Chat
from lexygen.grammar import LANGUAGES
from lexygen.grammar.meaning import nodes as m
from lexygen.grammar.meaning.paths import SELF, Path, Step, chain
from lexygen.grammar.meaning.questions import Order, Rows, Totals, Whether
from lexygen.kg.rdf.terms import XSD, Iri, Literal

from .workshop import BUSINESS, EX, grammar_of, opened

STATES = f"""@prefix : <{EX}> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Capital rdfs:subClassOf :City .
:Arcadia a :State ; rdfs:label "Arcadia" ; :capital :Alder ; :highestPoint :Crag ; :borders :Borea .
:Borea a :State ; rdfs:label "Borea" ; :capital :Birch ; :highestPoint :Tor ; :borders :Arcadia .
:Alder a :Capital ; rdfs:label "Alder" . :Birch a :Capital ; rdfs:label "Birch" .
:Crag a :Place ; rdfs:label "Crag" . :Tor a :Place ; rdfs:label "Tor" .
:Silver a :River ; rdfs:label "Silver" ; :flowsThrough :Arcadia, :Borea ; :length 90 .
:Slate a :River ; rdfs:label "Slate" ; :flowsThrough :Borea ; :length 40 .
:Ada a :Laureate ; rdfs:label "Ada" ; :won :Medal ; :memberOf :Guild ; :birthCountry :Italy .
:Bo a :Laureate ; rdfs:label "Bo" ; :won :Cup ; :memberOf :Guild ; :birthCountry :Italy .
:Italy a :Country ; rdfs:label "Italy"@en, "Italien"@de, "Italia"@it, "Italia"@es .
:Guild a :Department ; rdfs:label "Guild" .
:Medal a :Prize ; rdfs:label "Medal" ; :year 1921 . :Cup a :Prize ; rdfs:label "Cup" ; :year 1950 .
"""


def way(name):
    return Path.along(EX + name.lstrip("^"), name.startswith("^"))


def all_of(kind, *conditions):
    return m.Things((m.IsA((EX + kind,)), *conditions))


def one(name):
    return m.Things((m.OneOf((Iri(EX + name),)),))


def link(name, target=None):
    return m.Related(way(name), target or m.Things())


LONGEST = all_of("River").ranked(m.Ranking(m.Value(way("length"))))
IN_1921 = m.Compare(m.Value(way("year")), m.Operator.EQUAL, Literal("1921", XSD + "gYear"))
SAID = [
    (
        all_of("State", link("capital", one("Alder"))),
        "Which state has the capital Alder?",
        "Welcher Staat hat die Hauptstadt Alder?",
    ),
    (
        all_of("State", link("^flowsThrough", LONGEST)),
        "Which states does the longest river flow through?",
        "Durch welche Staaten fließt der längste Fluss?",
    ),
    (
        m.Things((link("^highestPoint", one("Borea")),)),
        "Was ist der höchste Punkt von Borea?",
        "Qual è il punto più alto di Borea?",
        "¿Cuál es el punto más alto de Borea?",
    ),
    (
        all_of("State", link("borders", one("Arcadia")), link("borders", one("Borea"))),
        "Which state borders Arcadia and Borea?",
        "Welcher Staat grenzt an Arcadia und Borea?",
    ),
    (
        all_of("Laureate", link("won"), link("birthCountry", one("Italy"))),
        "Which laureates were born in Italy?",
        "Quali premiati sono nati in Italia?",
    ),
    (
        all_of("Laureate", link("won", m.Things((IN_1921,)))),
        "Which laureates won a prize with the year 1921?",
        "Quali premiati hanno vinto un premio con l'anno 1921?",
    ),
    (
        all_of("State", m.Not(m.Things((link("^borders", all_of("State")),)))),
        "Which states does no state border?",
        "An welche Staaten grenzt kein Staat?",
        "Con quali stati non confina nessuno stato?",
    ),
    (all_of("Department", link("^memberOf", one("Ada"))), "Welcher Abteilung gehört Ada an?"),
    (
        all_of("Laureate", m.Not(m.Things((link("won", one("Cup")),)))),
        "Which laureates did not win Cup?",
        "Welche Preisträger gewannen Cup nicht?",
    ),
]
RESTATED = [
    (
        "Who discovered Radium?",
        "Wer entdeckte Radium?",
        "Chi ha scoperto il Radio?",
        "¿Quién descubrió el Radio?",
    ),
    (
        "Which elements were discovered in Sweden before 1800?",
        "Welche Elemente wurden in Schweden vor 1800 entdeckt?",
        "Quali elementi sono stati scoperti in Svezia prima del 1800?",
        "¿Qué elementos se descubrieron en Suecia antes de 1800?",
    ),
    (
        "Which elements are denser than Gold?",
        "Welche Elemente sind dichter als Gold?",
        "Quali elementi sono più densi dell'Oro?",
        "¿Qué elementos son más densos que el Oro?",
    ),
    (
        "Which countries use the Euro?",
        "Welche Länder verwenden den Euro?",
        "Quali paesi usano l'euro?",
        "¿Qué países usan el euro?",
    ),
]


@pytest.fixture(scope="module")
def states(tmp_path_factory):
    with opened(tmp_path_factory.mktemp("states"), STATES) as prepared:
        yield grammar_of(prepared)


@pytest.mark.parametrize("case", SAID, ids=lambda case: case[1])
def test_a_meaning_on_a_graph_with_no_lexicon(states, case):
    things, *expected = case
    assert {*expected} <= {states.paraphrase(Rows(things), code) for code in LANGUAGES}


def test_a_question_is_restated_in_every_language():
    with Chat("demo", llm="none") as chat:
        grammar = chat.knowledge.grammar
        for questions in RESTATED:
            meaning = grammar.understand(questions[0]).reading.meaning
            said = [grammar.paraphrase(meaning, code) for code in ("en", "de", "it", "es")]
            assert said == list(questions)


class Trees:
    """Any tree that the types allow, whether or not it makes sense in the graph."""

    def __init__(self, profile, seed):
        self._random = Random(seed)
        self._classes = [*sorted(profile.classes), EX + "Missing"]
        self._properties = [*sorted(profile.properties), EX + "missing"]
        self._literals = [
            *(Literal(text, XSD + kind) for text, kind in [("1", "integer"), ("2.50", "decimal")]),
            *(Literal(text, XSD + kind) for text, kind in [("1990", "gYear"), ("INF", "double")]),
            *(Literal(text, XSD + kind) for text, kind in [("1990-13-01", "date"), ("", "string")]),
            *(Literal("1990-02-03", XSD + "date"), Literal("true", XSD + "boolean")),
        ]

    def meaning(self):
        pick = self._random.choice
        columns = self._some(lambda: self._column(2), 1, 3)
        order = self._some(lambda: Order(self._column(1), pick([True, False])), 0, 1)
        things, figures = self._things(3), self._some(lambda: self._figure(2), 1, 2)
        rows = Rows(things, columns, order, pick([None, 1, 5]))
        return pick([rows, rows, Totals(things, figures), Whether(things)])

    def _some(self, make, least, most):
        return tuple(make() for _ in range(self._random.randint(least, most)))

    def _relation(self):
        def step():
            return Step(self._random.choice(self._properties), self._random.random() < 0.4)

        paths = self._some(lambda: self._some(step, 1, 2), 1, 1 + (self._random.random() < 0.2))
        return SELF if self._random.random() < 0.2 else Path(paths)

    def _value(self, depth):
        onward = self._random.choice([SELF, self._relation()])
        return m.Value(chain(m.narrowed(self._relation(), self._things(depth - 1)), onward))

    def _figure(self, depth):
        return m.Aggregate(self._random.choice(list(m.Function)), self._value(depth))

    def _column(self, depth):
        return self._random.choice([self._value, self._figure])(depth)

    def _things(self, depth):
        pick = self._random.choice
        things = m.Things(self._some(lambda: self._condition(depth - 1), 0, max(0, min(depth, 2))))
        if depth < 1 or self._random.random() > 0.15:
            return things
        measure = self._column(depth - 1)
        return things.ranked(m.Ranking(measure, True, pick([None, 3]), pick([0, 1, 20])))

    def _condition(self, depth):
        pick = self._random.choice
        terms = [*self._literals, *(Iri(EX + name) for name in ("Ada", "Ulm", "Nobody"))]
        kinds = [
            lambda: m.IsA(self._some(lambda: pick(self._classes), 1, 2)),
            lambda: m.OneOf(self._some(lambda: pick(terms), 0, 3)),
            lambda: m.Related(self._relation(), self._things(depth)),
            lambda: m.Not(self._things(depth)),
            lambda: m.AnyOf(self._some(lambda: self._things(depth), 2, 2)),
            lambda: m.Contains("x", pick(list(m.Position))),
            lambda: m.Among(self._things(depth)),
            lambda: m.Compare(
                self._column(depth),
                pick(list(m.Operator)),
                pick([pick(self._literals), m.Summary(self._things(depth), self._figure(depth))]),
            ),
        ]
        return pick(kinds)()


@pytest.mark.parametrize("language", LANGUAGES)
def test_any_tree_becomes_a_finished_question(tmp_path, language):
    with opened(tmp_path, BUSINESS) as prepared:
        grammar, trees = grammar_of(prepared), Trees(prepared.profile, LANGUAGES.index(language))
        for _ in range(400):
            question = grammar.paraphrase(trees.meaning(), language)
            assert question.endswith("?")
            assert question.isprintable() and {*question}.isdisjoint("[]|~{}"), question
