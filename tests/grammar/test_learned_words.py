import pytest
from click.testing import CliRunner

from lexygen.agent.cli import lexygen
from lexygen.kg.pairs.loading import Pair, write_pairs

from .workshop import EX, GRAPH, answer, grammar_of, opened


def pair(question, body, language="en", head="SELECT ?x", tail=""):
    return Pair(question, f"PREFIX w: <{EX}> {head} WHERE {{ {body} }} {tail}", language)


PAIRS = [
    pair("Who is the gaffer of Dina?", "?x w:P7 w:di"),
    pair("Who shepherds Bo?", "?x w:P7 w:bo"),
    pair("Which employees toil in Ulm?", "?x a w:Employee ; w:P8 w:ulm"),
    pair("How many gizmos are there?", "?g a w:C3", head="SELECT (COUNT(?g) AS ?n)"),
    pair("Who is the spryest employee?", "?x w:P9 ?v", tail="ORDER BY DESC(?v) LIMIT 1"),
    pair("What is the population of Spatzenhausen?", "w:ulm w:population ?x"),
    pair("Wer ist der Tüftler von Fluxol?", "w:flux w:P5 ?x", "de"),
    pair("Qual è la grinta di Ada?", "w:ada w:P9 ?x", None),
    pair(
        "¿Cuál es la guarida de Bo?",
        '?e rdfs:label "Bo" ; w:P8 ?x . ?x rdfs:label ?name',
        "es",
        head="PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#> SELECT ?x ?name",
    ),
]


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    with opened(tmp_path_factory.mktemp("workshop")) as prepared:
        yield prepared


@pytest.fixture(scope="module")
def taught(prepared):
    return grammar_of(prepared, examples=PAIRS)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who is the gaffer of Cy?", {"ada"}),
        ("What is the salary of the gaffer of the gaffer of Dina?", {"70"}),
        ("Which employees does Ada shepherd?", {"bo", "cy"}),
        ("How many employees toil in Graz?", {"2"}),
        ("List the gizmos", {"k1", "k2"}),
        ("Which employees are spryer than Ada?", {"bo"}),
        ("What is the salinity of Spatzenhausen?", {"2.5"}),
        ("Wer ist der Tüftler von Glidex?", {"bo"}),
        ("Qual è la grinta di Cy?", {"5"}),
        ("¿Cuál es la guarida de Cy?", {"ulm"}),
    ],
)
def test_a_word_of_one_pair_works_in_other_questions(prepared, taught, question, expected):
    assert answer(prepared, taught.understand(question)) == expected


def test_without_the_pairs_the_word_is_unknown(prepared):
    assert grammar_of(prepared).understand("Who is the gaffer of Cy?").words == ("gaffer",)


@pytest.mark.parametrize(
    "misleading",
    [
        pair("Who is the zany gaffer of Dina?", "?x w:P7 w:di"),
        pair("Which zany employees are there?", "?x a w:Employee ; w:P9 ?v FILTER(?v > 10)"),
        pair("Which zany employees are there?", "?x a w:Employee ; w:P9 ?v"),
        pair("Who is the zany of Ada?", "?x w:P7 w:ada"),
        pair("What is the zany of Bo?", "w:bo w:P9 ?v BIND(?v * 2 AS ?x)"),
        pair("What is the zany of Bo?", "w:bo w:P9 ?x", "de"),
        Pair("What is the zany of Bo?", f"DELETE WHERE {{ ?s <{EX}P9> ?o }}", "en"),
        Pair("What is the zany of Bo?", f"SELECT {{ <{EX}P9", "en"),
    ],
)
def test_a_pair_that_proves_nothing_teaches_nothing(prepared, misleading):
    grammar = grammar_of(prepared, examples=[misleading])
    assert grammar.understand("What is the zany of Cy?", "en").reading is None
    assert "zany" not in {entry.word.lemma for entry in grammar.learned_entries("en")}


def test_a_turn_runs_only_the_pairs_that_hold_its_unknown_word(prepared, monkeypatch):
    others = [pair(f"What is the flair{n} of Bo?", "w:bo w:P9 ?x") for n in range(1500)]
    grammar = grammar_of(prepared, examples=[*others, *PAIRS])
    ran, query = [], prepared.graph.query
    monkeypatch.setattr(prepared.graph, "query", lambda q, **k: ran.append(q) or query(q, **k))
    for question in ["What is the salary of Bo?", *["Who is the gaffer of Cy?"] * 2]:
        assert grammar.understand(question).reading
    assert [sparql for sparql in ran if sparql.startswith("PREFIX w:")] == [PAIRS[0].sparql]


def test_the_export_holds_what_was_learned(tmp_path):
    (tmp_path / "graph.ttl").write_text(GRAPH)
    with (tmp_path / "pairs.jsonl").open("w", encoding="utf-8") as file:
        write_pairs(PAIRS, file)
    line = ["lexicon", "export", tmp_path / "graph.ttl", "--examples", tmp_path / "pairs.jsonl"]
    result = CliRunner().invoke(lexygen, [*map(str, line), "--format", "csv", "--lang", "en"])
    [row] = [row for row in result.stdout.splitlines() if row.startswith("gaffer,")]
    assert "noun" in row and "^" in row and "P7" in row
