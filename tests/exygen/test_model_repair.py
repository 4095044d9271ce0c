import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexygen.exygen import Method
from lexygen.exygen.grounding.superlatives import with_limits, with_ties
from lexygen.exygen.models.model import Reply
from tests.exygen.library import LIB, ScriptedModel, answer, question, route_on

BOOKS = "Which books are by Jane Austen?"
QUERY = "SELECT ?b WHERE { ?b lib:author id:a1 }"


def ask(library, tmp_path, text, *replies, small=False, method=None):
    route = route_on(library, ScriptedModel(*replies, small=small), tmp_path, method=method)
    return answer(route, library, question(text))


@pytest.mark.parametrize(
    "reply",
    [
        QUERY,
        f"Sure! We select the books:\n```sparql\n{QUERY}\n```\nThis gives {{all}} of them.",
        f"```{QUERY}```",
        f"<think>SELECT ?x WHERE {{ ?x ?y ?z }}, no.</think>\n{QUERY}",
        f"The query is `{QUERY} LIMIT 5`. It's simple (really).",
        f"{QUERY};\n\nNote: it selects (all) books.",
        f"PREFIX lib: <http://wrong.example/>\n{QUERY}",
        f"PREFIX a: <{LIB}> PREFIX b: <{LIB}> SELECT ?b {{ ?b a a:Book ; b:author id:a1 }}",
        "SELECT ?b WHERE { ?b library:author id:a1 }",
        "SELECT ?b WHERE { ?b <lib:author> id:a1 }",
        'SELECT ?b WHERE { ?b lib:author ?a . ?a rdfs:label "jane austen" }',
        'SELECT ?b WHERE { ?b lib:author/rdfs:label ?l FILTER(LCASE(STR(?l)) = "jane austen") }',
    ],
)
def test_a_slip_is_mended_without_a_retry(library, tmp_path, reply):
    assert ask(library, tmp_path, BOOKS, reply) == (["b1", "b2"], [])


@pytest.mark.parametrize(
    "reply",
    [
        "SELECT ?b WHERE { ?b a lib:books ; lib:hasAuthor lib:Jane_Austen }",
        'SELECT ?b WHERE { ?b lib:author "Jane Austen" }',
        'SELECT ?b WHERE { ?b lib:author/rdfs:label ?l FILTER(?l == "Jane Austen") }',
        'SELECT ?b WHERE { ?b lib:author/rdfs:label ?l FILTER(STR(?l) = "JANE AUSTEN") }',
        "SELECT ?b WHERE { id:a1 lib:author ?b }",
    ],
)
def test_only_a_small_models_intent_is_guessed_and_a_capable_one_is_told(library, tmp_path, reply):
    assert ask(library, tmp_path, BOOKS, reply, small=True) == (["b1", "b2"], [])
    shown, failures = ask(library, tmp_path, BOOKS, reply, QUERY)
    assert (shown, len(failures)) == (["b1", "b2"], 1)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("SELECT COUNT(?b) WHERE { ?b a lib:Book }", ["5"]),
        ("SELECT DISTINCT COUNT(DISTINCT ?b) AS ?n WHERE { ?b a lib:Book }", ["5"]),
        ("SELECT (COUNT(?b)) WHERE { ?b a lib:Book }", ["5"]),
        ("SELECT (MAX(?p) AS ?p) WHERE { ?b lib:pages ?p }", ["474"]),
        ("SELECT ?a, COUNT(?b) { ?b lib:author ?a ; lib:pages 474 }", ["1", "a1"]),
        ("SELECT TOP 1 ?b WHERE { ?b lib:pages ?p } ORDER BY ?p DESC", ["b1"]),
        ("SELECT ?b WHERE { ?b lib:pages ?p . ORDER BY DESC ?p LIMIT 1 }", ["b1"]),
        ("SELECT ?b { ?b lib:pages ?p FILTER(xsd:int(?p) > 250 AND ?p <> 474) }", ["b3"]),
        ("SELECT ?b { ?b lib:pages ?p . FILTER ?p < 100 }", ["b4"]),
        ("SELECT ?b { ?b a lib:Book . NOT EXISTS { ?b lib:genre ?g } }", ["b2", "b4"]),
        ('SELECT ?b { ?b lib:pages "474" }', ["b1"]),
        ('SELECT ?b { ?b lib:genre "gothic"@en }', ["b3"]),
    ],
)
def test_dialects_become_standard(library, tmp_path, reply, expected):
    assert ask(library, tmp_path, "Tell me", reply) == (expected, [])


def test_of_two_candidates_none_is_guessed(library, tmp_path):
    reply = "SELECT ?b WHERE { ?b lib:author id:John_Smith }"
    shown, failures = ask(library, tmp_path, "Tell me", reply, reply)
    assert shown is None
    assert "The graph has no id:John_Smith" in failures[0]["error"]


def test_a_small_models_handle_stands_for_the_namesake_that_fits(library, tmp_path):
    reply = "SELECT ?n WHERE { e:London lib:population ?n }"
    text = "What is the population of London?"
    assert ask(library, tmp_path, text, reply, small=True) == (["8900000"], [])


def test_the_plain_method_mends_nothing(library, tmp_path):
    shown, failures = ask(library, tmp_path, BOOKS, QUERY, method=Method().plain())
    assert shown is None
    assert [failure["sparql"] for failure in failures] == [QUERY]
    assert "PREFIX" in failures[0]["error"]


PIECES = """SELECT ASK WHERE { } ( ) ?a ?b . ; , a lib:Book lib:author e:Emma <x> <> "Emma" "x"^^y:z
COUNT AS FILTER NOT EXISTS OPTIONAL UNION ORDER BY DESC LIMIT 1 = TOP * / ^ [ ] " # ``` VALUES"""


def test_no_reply_raises(library, tmp_path):
    route = route_on(library, ScriptedModel(small=True), tmp_path)
    sound = "SELECT ?a WHERE { ?a lib:author ?b . FILTER ( ?a = e:Emma ) }".split()  # noqa: SIM905

    @settings(max_examples=150)
    @given(
        st.lists(st.sampled_from(PIECES.split()), max_size=6), st.integers(0, 15), st.integers(0, 9)
    )
    def repair(pieces, at, dropped):
        reply = " ".join([*sound[:at], *pieces, *sound[at + dropped :]])
        draft = route.repair(question("Emma"), Reply(reply))
        assert draft.fault or draft.sparql

    repair()


@pytest.mark.parametrize(
    "short",
    [
        "SELECT ?a WHERE { ?a lib:bornIn ?t . ?t lib:population ?n } ORDER BY DESC(?n) LIMIT 1",
        "SELECT ?a WHERE { { SELECT ?t WHERE { ?t lib:population ?n } ORDER BY DESC(?n) LIMIT 1 }"
        " ?a lib:bornIn ?t }",
    ],
)
def test_a_small_models_superlative_keeps_its_ties(library, tmp_path, short):
    text = "Which authors were born where the population is largest?"
    assert ask(library, tmp_path, text, short, small=True) == (["a2", "a3"], [])
    assert with_limits(with_ties(short)) == short
