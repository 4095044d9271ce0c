import pytest

from lexygen.exygen import Examples
from lexygen.kg.pairs.loading import Pair
from tests.exygen.library import PREFIXES, values

PAIRS = [
    Pair(question, PREFIXES + sparql, language)
    for question, sparql, language in [
        ("Which books did Jane Austen write?", "SELECT ?b { ?b lib:author id:a1 }", "en"),
        ("Wer wurde in Steventon geboren?", "SELECT ?a { ?a lib:bornIn id:c1 }", "de"),
        (
            "What is the best book by Jane Austen?",
            "SELECT ?b { ?b lib:author id:a1 ; lib:pages ?p } ORDER BY DESC(?p) LIMIT 1",
            None,
        ),
        ("books with pages > 300", "SELECT ?b { ?b lib:pages ?p FILTER(?p > 300) }", "en"),
        (
            "books with about 200 pages",
            "SELECT ?b { ?b lib:pages ?p FILTER(?p >= 200 && ?p < 300) }",
            "en",
        ),
        ("List the Romance books", 'SELECT ?b { ?b lib:genre "Romance" }', "en"),
        (
            "How big is Steventon?",
            'SELECT ?n { ?t a lib:Town ; rdfs:label "Steventon"@en ; lib:population ?n }',
            "en",
        ),
        (
            "What is the genre of Emma?",
            """SELECT ?g { ?b a lib:Book ; rdfs:label ?l . FILTER(STR(?l) = "Emma")
               OPTIONAL { ?b lib:genre ?g } }""",
            "en",
        ),
    ]
]


@pytest.fixture
def examples(library):
    return Examples(PAIRS, library.graph, library.names, library.profile)


@pytest.mark.parametrize(
    "text", ["Which books did Jane Austen write?", " which BOOKS did jane austen write"]
)
def test_the_same_question_gets_the_pairs_query(examples, text):
    assert examples.exact(text).sparql == PAIRS[0].sparql


@pytest.mark.parametrize("text", ["books with pages < 300", "books with pages > -300", "?", ""])
def test_signs_tell_questions_apart(examples, text):
    assert examples.exact(text) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Which books did Mary Shelley write?", ["b3"]),
        ("Please, what books did mary shelley write", ["b3"]),
        ("What is the best book by Mary Shelley?", ["b3"]),
        ("Wer wurde in London geboren?", ["a2", "a3"]),
        ("books with pages > 250", ["b1", "b3"]),
        ("Can you show me all gothic books?", ["b3"]),
        ("How big is Londra?", ["8900000"]),
        ("What is the genre of frankenstein?", ["Gothic"]),
    ],
)
def test_a_reworded_question_gets_the_query_with_its_own_names(examples, library, text, expected):
    assert values(library.graph.query(examples.reworded(text).sparql)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "What is the worst book by Mary Shelley?",
        "What is the worst book by Jane Austen?",
        "Which books did Mary Shelley not write?",
        "Which books did not Mary Shelley write?",
        "How many books did Mary Shelley write?",
        "Which long books did Mary Shelley write?",
        "Which books did Mary Shelley write in London?",
        "Wer wurde nicht in London geboren?",
        "List the non-Gothic books",
        "books with pages < 250",
        "books with pages > 1.000",
        "books with about 400 pages",  # 300 derives from 200
        "Which books did John Smith write?",  # two authors
        "Which books did Bath write?",  # a town
        "Which books did Charles Dickens write?",
    ],
)
def test_a_changed_or_unclear_question_reuses_no_pair(examples, text):
    assert examples.exact(text) is None
    assert examples.reworded(text) is None


def test_reuse_says_what_it_replaced(examples):
    reuse = examples.reworded("Which books did Mary Shelley write?")
    assert (reuse.pair.question, reuse.replaced) == (
        PAIRS[0].question,
        (("Jane Austen", "Mary Shelley"),),
    )


def test_pairs_that_disagree_are_not_reused(examples):
    other = PREFIXES + "SELECT ?t { id:a3 lib:bornIn ?t }"
    examples.add(Pair("Which books did John Smith write?", other, "en"))
    assert examples.reworded("Which books did Mary Shelley write?") is None


def test_pairs_are_taught_and_removed_at_run_time(examples, library):
    assert examples.reworded("Home of Mary Shelley") is None
    examples.add(Pair("Home of Jane Austen", "SELECT ?t { id:a1 lib:bornIn ?t }"))
    assert values(library.graph.query(examples.reworded("Home of Mary Shelley").sparql)) == ["c2"]
    examples.remove("home of jane austen?")
    assert examples.exact("Home of Jane Austen") is None
    assert examples.reworded("Home of Mary Shelley") is None


def test_no_one_vouched_for_a_synthetic_pair(examples):
    examples.add(Pair("Home of Jane Austen", "SELECT ?t { id:a1 lib:bornIn ?t }", synthetic=True))
    assert examples.exact("Home of Jane Austen") is None
    assert examples.reworded("Home of Mary Shelley") is None


def test_a_name_that_is_only_filtered_for_is_pinned(examples):
    assert 'VALUES ?l { "Emma"@en }' in examples.exact("What is the genre of Emma?").sparql


@pytest.mark.parametrize(
    ("taught", "asked", "language"),
    [
        ("What is the genre of Emma?", "What is Persuasion's genre?", "en"),
        ("What is Emma's genre?", "What is Persuasion’s genre?", "en"),
        ("What is Emma's genre?", "What is the genre of Persuasion?", "en"),
        ("Was ist das Genre von Emma?", "Was ist Persuasions Genre?", "de"),
        ("Was ist das Genre Emmas?", "Was ist das Genre von Persuasion?", "de"),
        ("Was ist Emmas Genre?", "Was ist das Genre Persuasions?", "de"),
    ],
)
def test_a_possessive_and_its_preposition_are_one_question(library, taught, asked, language):
    query = PREFIXES + 'SELECT ?g { ?b rdfs:label "Emma"@en ; lib:genre ?g }'
    examples = Examples(
        [Pair(taught, query, language)], library.graph, library.names, library.profile
    )
    assert examples.reworded(asked).sparql == query.replace("Emma", "Persuasion")
    assert examples.reworded(asked.replace("enre", "enre list")) is None
