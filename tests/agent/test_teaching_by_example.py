"""Words for paths, on a graph that keeps its facts in events and typed identifiers."""

import pytest

from lexygen.agent import Chat, LexygenError
from lexygen.agent.knowledge.title import graph_title
from lexygen.agent.teaching.by_example import paths_by_example
from lexygen.agent.teaching.samples import sample_of, samples_of

from .parts import values

EX = "http://example.org/"
CLOCKS = [("Dawn", "ann", 1801, 12), ("Dusk", "bo", 1830, 1500), ("Noon", "ann", 1790, 7)]
GRAPH = f"""
@prefix : <{EX}> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
:ann a :Person ; rdfs:label "Ann Tompion" .
:bo a :Person ; rdfs:label "Bo Graham" .
""" + "".join(
    f"""
:{name} a :Clock ; rdfs:label "{name}" ; :p1 :{name}-a, :{name}-b ; :p5 {visits} .
:{name}-a :p2 :t1 ; :p3 "S-{year}.{visits}" .
:{name}-b :p2 :t2 ; :p3 "row {visits} of the old register" .
[] :p4 :{name} ; :p6 :{maker} ; :p7 [ :p8 "{year}-05-01"^^xsd:date ] .
"""
    for name, maker, year, visits in CLOCKS
)


@pytest.fixture(scope="module")
def clocks(tmp_path_factory, quick_embedder):
    file = tmp_path_factory.mktemp("collections") / "old-clocks" / "graph.ttl"
    file.parent.mkdir()
    file.write_text(GRAPH)
    with Chat(file, llm="none") as chat:
        yield chat


def teach(chat, word, target, language="en", **options):
    lesson = chat.teaching.propose_word(word, language, target, **options)
    sample = sample_of(chat.knowledge, lesson)
    chat.teaching.approve(lesson.id)
    return sample


@pytest.mark.parametrize(
    ("word", "value", "question", "answer"),
    [
        ("shelf mark", "S-1801.12", "What is the shelf mark of Dusk?", ["S-1830.1500"]),
        ("entry", "old register", "What is Noon's entry?", ["row 7 of the old register"]),
        ("horologist", "Tompion", "Who is the horologist of Dusk?", ["Bo Graham"]),
        ("assembled", "1801", "Which clocks were assembled before 1800?", ["Noon"]),
    ],
)
def test_one_example_teaches_a_word_for_other_things(clocks, word, value, question, answer):
    path = paths_by_example(clocks.knowledge, EX + "Dawn", value, "en")[0]
    assert path.examples[0].thing == "Dawn" and len(path.examples) == 3
    assert all(each.values and ";" not in each.values for each in path.examples)
    sample = teach(clocks, word, path.target, thing=EX + "Dawn")
    assert "Dawn" in sample.question and value in sample.answer
    assert values(clocks.ask(question, None)) == answer


@pytest.mark.parametrize("value", ["1500", "1,500", "1.500"])
def test_a_number_is_found_as_people_write_it(clocks, value):
    path = paths_by_example(clocks.knowledge, EX + "Dusk", value, "en")[0]
    assert path.target == f"<{EX}p5>"


def test_a_value_that_is_not_there_has_no_path(clocks):
    assert paths_by_example(clocks.knowledge, EX + "Dawn", 'x") } UNION { ?n1 ?a ?b', "en") == []
    with pytest.raises(LexygenError, match="not a thing"):
        paths_by_example(clocks.knowledge, EX + "Midnight", "1", "en")


def test_a_participle_for_a_number_is_an_adjective(clocks):
    draft = clocks.teaching.draft_word("gawped", "en", EX + "p5")
    answers = {each.kind: each.answer for each in samples_of(clocks.knowledge, draft)}
    assert list(answers)[:2] == ["more", "less"]
    assert "Dusk" in answers["more"] and "Noon" in answers["less"]
    assert teach(clocks, "gawped", EX + "p5").kind == "more"
    assert values(clocks.ask("What is the most gawped clock?", None)) == ["Dusk"]


@pytest.mark.parametrize(
    ("language", "noun", "adjective"),
    [("de", "Andrang", "begafft"), ("it", "ressa", "gettonato"), ("es", "gentío", "concurrido")],
)
def test_each_language_has_samples(clocks, language, noun, adjective):
    def answers(word):
        draft = clocks.teaching.draft_word(word, language, EX + "p5", thing=EX + "Dawn")
        return {each.kind: each.answer for each in samples_of(clocks.knowledge, draft)}

    assert "12" in answers(noun)["noun"]
    assert "Dusk" in answers(adjective)["more"]


def test_a_graph_is_called_by_its_own_title_or_else_its_place(clocks, tmp_path):
    assert graph_title(clocks.knowledge, "en") == "Old clocks"
    titled = ':all a <http://rdfs.org/ns/void#Dataset> ; rdfs:label "Clocks"@en, "Uhren"@de .'
    (tmp_path / "graph.ttl").write_text(GRAPH + titled)
    with Chat(tmp_path / "graph.ttl", llm="none") as chat:
        assert graph_title(chat.knowledge, "de") == "Uhren"
