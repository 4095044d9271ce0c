from dataclasses import replace

import pytest

from lexygen.exygen.grounding.question import Found
from lexygen.exygen.models.model import CutReplyError, Reply
from lexygen.kg.pairs.loading import Pair
from lexygen.kg.rdf.terms import Iri
from tests.exygen.library import ID, LIB, PREFIXES, ScriptedModel, answer, question, route_on

BOOKS = "Which books are by Jane Austen?"
BY_AUSTEN = "SELECT ?b { ?b lib:author id:a1 }"
ALL_AUTHORS = "SELECT ?a { ?a a lib:Author }"


def fault(library, tmp_path, text, reply, small=False, **known):
    route = route_on(library, ScriptedModel(small=small), tmp_path)
    return route.repair(question(text, **known), Reply(reply)).fault


@pytest.mark.parametrize("small", [False, True])
@pytest.mark.parametrize(
    ("text", "reply", "expected"),
    [
        ("Emma", "SELECT ?x { id:b1 lib:price ?x }", "no lib:price. A lib:Book has rdfs:label"),
        (BOOKS, 'SELECT ?b { BIND("Emma" AS ?b) }', "reads nothing"),
        (BOOKS, "SELECT ?b { ?b lib:author id:Zola }", "The graph has no id:Zola"),
        (BOOKS, "DELETE WHERE { ?s ?p ?o }", "holds no SELECT"),
        (BOOKS, "SELECT ?b { ?b lib:author }", "not valid SPARQL"),
    ],
)
def test_no_model_may_show_this(library, tmp_path, text, reply, expected, small):
    assert expected in fault(library, tmp_path, text, reply, small)


@pytest.mark.parametrize(
    ("text", "reply", "expected"),
    [
        ("Emma", "SELECT ?x { id:b1 lib:population ?x }", "only lib:Town does. A lib:Book has"),
        ("towns", "SELECT ?t { ?t a lib:Town . ?b lib:author ?t }", "leads to lib:Author"),
        ("books", "SELECT ?b { ?b a lib:Book, lib:Town }", "is also a"),
        ("books", "SELECT ?x { ?b a lib:Book }", "No triple pattern binds ?x"),
        (BOOKS, "SELECT ?b { ?b a lib:Book . id:a1 lib:bornIn ?t }", "not joined"),
        (BOOKS, "SELECT ?b { ?b a lib:Book }", 'ignores "Jane Austen"'),
        (BOOKS, "SELECT ?b { ?b a lib:Book OPTIONAL { ?b lib:author id:a1 } }", "ignores"),
        (BOOKS, "ASK { ?b lib:author id:a1 }", "Use SELECT"),
        ("Which books are gothic?", "SELECT ?b { ?b a lib:Book }", 'ignores "gothic"'),
        ("Which books are not by Jane Austen?", BY_AUSTEN, 'says "not"'),
        ("How many books are by Jane Austen?", BY_AUSTEN, "needs COUNT"),
        ("books with over 300 pages", "SELECT ?b { ?b lib:pages ?p }", "number 300"),
        (
            "books with fewer than 300 pages",
            "SELECT ?b { ?b lib:pages ?p FILTER(?p > 300) }",
            "a FILTER with <",
        ),
        (
            "the shortest book",
            "SELECT ?b { ?b lib:pages ?p } ORDER BY DESC(?p) LIMIT 1",
            "ORDER BY ASC",
        ),
        ("Which books are there?", BY_AUSTEN, "does not name id:a1"),
        (BOOKS, BY_AUSTEN + " LIMIT 1", "Leave out LIMIT"),
        (BOOKS, "SELECT (COUNT(?b) AS ?n) { ?b lib:author id:a1 }", "does not ask for COUNT"),
        (BOOKS, "SELECT ?p { ?b lib:author id:a1 ; lib:pages ?p }", 'asks for "books"'),
        ("Where was the author of Emma born?", "SELECT ?a { id:b1 lib:author ?a }", '"born"'),
        ("Is Emma by Jane Austen?", "SELECT ?p { id:b1 ?p id:a1 }", "Use ASK"),
        ("What was Jane Austen born with?", "SELECT ?d { id:a1 lib:bornOn ?d }", "not ask when"),
        ("When was Jane Austen born?", "SELECT ?t { id:a1 lib:bornIn ?t }", "not ask where"),
        (
            "Which author has the most books, and how many?",
            "SELECT ?a { ?b lib:author ?a } GROUP BY ?a ORDER BY DESC(COUNT(?b)) LIMIT 1",
            "Select the count",
        ),
        ("the best books by Jane Austen", BY_AUSTEN, 'says "best"'),
        ("books by Jane Austen, sorted", BY_AUSTEN, "needs ORDER BY"),
        ("how many books per author", "SELECT (COUNT(?b) AS ?n) { ?b lib:author ?a }", "each"),
        ("books and their pages", "SELECT ?b { ?b lib:pages ?p }", "does nothing with it"),
        ("the longest book", "SELECT ?b { ?b lib:author ?a } ORDER BY DESC(?a) LIMIT 1", "Rank by"),
        (
            "Who was born where Jane Austen was born?",
            "SELECT ?t { id:a1 lib:bornIn ?t }",
            'says "born" 2 times',
        ),
    ],
)
def test_only_a_small_model_may_not_show_this(library, tmp_path, text, reply, expected):
    assert fault(library, tmp_path, text, reply) is None
    assert expected in fault(library, tmp_path, text, reply, small=True)


@pytest.mark.parametrize("small", [False, True])
@pytest.mark.parametrize(
    ("text", "reply"),
    [
        (BOOKS, BY_AUSTEN),
        ("When was Jane Austen born?", "SELECT ?d { id:a1 lib:bornOn ?d }"),
        ("How many pages has Emma?", "SELECT ?p { id:b1 lib:pages ?p }"),
        ("Who is the author of No Way Back?", "SELECT ?a { id:b5 lib:author ?a }"),
        ("Is Emma by Jane Austen?", "ASK { id:b1 lib:author id:a1 }"),
        (
            "Which towns have a population of more than 2.5 million?",
            "SELECT ?t { ?t lib:population ?n FILTER(?n > 2500000) }",
        ),
        (
            "Which book has the most pages?",
            "SELECT ?b { ?b lib:pages ?p { SELECT (MAX(?n) AS ?p) { ?b lib:pages ?n } } }",
        ),
        (
            "In which towns were no authors born?",
            "SELECT ?t { ?t a lib:Town FILTER NOT EXISTS { ?a lib:bornIn ?t } }",
        ),
    ],
)
def test_a_sound_query_passes(library, tmp_path, text, reply, small):
    assert fault(library, tmp_path, text, reply, small) is None


@pytest.mark.parametrize(
    ("text", "reply", "expected"),
    [
        ("the ratio for Emma", "SELECT (?p / 2 AS ?r) { id:b1 lib:pages ?p }", ["237"]),
        (
            "total pages of Emma and Persuasion",
            "SELECT (?a + ?b AS ?n) { id:b1 lib:pages ?a . id:b2 lib:pages ?b }",
            ["723"],
        ),
        ("a Bath book", "SELECT ?b { ?b a/rdfs:subClassOf* lib:Work ; lib:pages 90 }", ["b4"]),
        ("Is Jane Austen by Emma?", "ASK { id:a1 lib:author id:b1 }", False),
        (
            "typed things",
            "CONSTRUCT { id:c3 lib:madeUp ?n } { id:c3 lib:population ?n }",
            ["94000", "c3", LIB + "madeUp"],
        ),
    ],
)
def test_a_capable_models_query_is_run_as_written(library, tmp_path, text, reply, expected):
    route = route_on(library, ScriptedModel(reply, reply), tmp_path)
    assert answer(route, library, question(text, unknown=["ratio"]))[0] == expected


def test_a_small_model_is_asked_only_if_each_word_is_known(library, tmp_path):
    model = ScriptedModel("SELECT ?h { ?a a lib:Author ; lib:hand ?h }", small=True)
    route = route_on(library, model, tmp_path)
    shown, failures = answer(route, library, question("tall authors", unknown=["tall"]))
    assert (shown, len(failures), model.prompts) == (None, 1, [])


def test_a_name_inside_a_longer_name_need_not_be_used(library, tmp_path):
    asked = question("Who is the author of No Way Back?")
    inner = Found("Way", Iri(ID + "c3"), "entity")
    route = route_on(library, ScriptedModel(small=True), tmp_path)
    reply = "SELECT ?a { id:b5 lib:author ?a }"
    assert (
        route.repair(replace(asked, mentions=[inner, *asked.mentions]), Reply(reply)).fault is None
    )


def test_a_follow_up_may_use_the_last_turns_entity(library, tmp_path):
    history = [Pair(BOOKS, PREFIXES + BY_AUSTEN)]
    reply = "SELECT ?t { e:Jane_Austen lib:bornIn ?t }"
    assert fault(library, tmp_path, "Where was she born?", reply, True, history=history) is None


def test_the_cause_goes_back_to_the_model(library, tmp_path):
    model = ScriptedModel("SELECT ?b { ?b x:wrote id:a1 }", "SELECT ?b { ?b id:a1 }", BY_AUSTEN)
    shown, failures = answer(route_on(library, model, tmp_path), library, question(BOOKS))
    assert shown == ["b1", "b2"]
    retries = [message["content"] for message in model.prompts[-1][-3::2]]
    assert all(f["error"] in text for f, text in zip(failures, retries, strict=True))


BORN_IN_BATH = "SELECT ?a { ?a a lib:Author ; lib:bornIn id:c3 }"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (BORN_IN_BATH, ["{ ?a lib:bornIn id:c3 }", 'id:c1 "Steventon"']),
        ('SELECT ?b { ?b lib:genre "Gothik" }', ['lib:genre "Gothik"', 'like it: "Gothic"']),
        ("SELECT ?n { id:b1 lib:author ?a . ?a lib:pages ?n }", ["has only", "lib:bornIn"]),
        ("SELECT ?b { ?b lib:pages ?p FILTER(?p > 9000) }", ["a filter", '"474"']),
    ],
)
def test_an_empty_result_gets_one_second_look_with_nearby_values(
    library, tmp_path, reply, expected
):
    also_empty = "SELECT ?b { ?b lib:pages 1 }"
    route = route_on(library, ScriptedModel(reply, also_empty), tmp_path)
    shown, [second_look] = answer(route, library, question("books"))
    assert shown == []
    assert [it for it in expected if it not in second_look["error"]] == []


@pytest.mark.parametrize(("small", "expected"), [(False, []), (True, None)])
def test_only_a_capable_model_may_insist_on_an_empty_result(library, tmp_path, small, expected):
    model = ScriptedModel(BORN_IN_BATH, BORN_IN_BATH.replace("?a", "?who"), small=small)
    route = route_on(library, model, tmp_path)
    assert answer(route, library, question("authors born in Bath"))[0] == expected
    assert len(model.prompts) == 2


@pytest.mark.parametrize(("small", "expected"), [(False, False), (True, None)])
def test_only_a_capable_models_no_is_shown(library, tmp_path, small, expected):
    model = ScriptedModel(*["ASK { id:b5 lib:author id:a1 }"] * 2, small=small)
    asked = question("Is No Way Back by Jane Austen?")
    assert answer(route_on(library, model, tmp_path), library, asked)[0] is expected


def test_a_small_model_is_not_asked_where_no_word_was_placed(library, tmp_path):
    model = ScriptedModel(small=True)
    assert answer(route_on(library, model, tmp_path), library, question("And so?"))[0] is None
    assert model.prompts == []


def test_a_cut_reply_is_not_run_though_it_parses(library, tmp_path):
    model = ScriptedModel(CutReplyError(BY_AUSTEN), "", BY_AUSTEN)
    shown, failures = answer(route_on(library, model, tmp_path), library, question(BOOKS))
    assert shown == ["b1", "b2"]
    assert "cut off" in failures[0]["error"]


def test_a_cut_reply_is_told_in_the_graphs_terms_and_its_repeat_ends_the_turn(library, tmp_path):
    model = ScriptedModel(
        *[CutReplyError("SELECT ?b { ?b lib:author e:Jane_Austen")] * 3, small=True
    )
    _, failures = answer(route_on(library, model, tmp_path), library, question(BOOKS))
    assert len(failures) == 2
    assert f"PREFIX id: <{ID}>" in failures[0]["sparql"]
    assert "?b lib:author id:a1" in failures[0]["sparql"]
