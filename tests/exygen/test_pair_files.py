import gzip
import io
import json

import pytest
from openpyxl import Workbook

from lexygen.exygen.profiling import prepare
from lexygen.kg.errors import LexygenError
from lexygen.kg.pairs.loading import Pair, published_pairs, read_pairs, write_pairs
from lexygen.kg.pairs.question_files import read_records

ASK = "ASK { ?s ?p ?o }"
PREFIXES = """PREFIX sh: <http://www.w3.org/ns/shacl#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#>
"""
QALD = {
    "id": 7,
    "question": [{"language": "en", "string": "Any? "}, {"language": "de", "string": "Etwas?"}],
    "query": {"sparql": ASK},
    "answers": [{"head": {}, "results": {}, "boolean": True}],
}
ENGLISH, GERMAN = Pair("Any?", ASK, "en"), Pair("Etwas?", ASK, "de")
FILES = {
    "own.jsonl": (f'\n{{"Question": "Any?", "lang": "EN", "sparql": "{ASK}"}}\n\n', [ENGLISH]),
    "qald.json": (json.dumps({"questions": [QALD]}), [ENGLISH, GERMAN]),
    "sciqa.json": (
        json.dumps({"questions": [{"question": {"string": "Any?"}, "query": {"sparql": ASK}}]}),
        [ENGLISH],
    ),
    "challenge.YML": (
        f"questions:\n- question:\n    en: Any?\n    de: Etwas?\n  query:\n    sparql: {ASK}\n",
        [ENGLISH, GERMAN],
    ),
    "sib.ttl": (
        PREFIXES + f'[] sh:ask "{ASK}" ; rdfs:comment "<b>Any</b>?"^^rdf:HTML , "Etwas?"@de-CH .',
        [Pair("Any?", ASK), GERMAN],
    ),
    "list.csv": (f"Our pairs;;\n\nQuestion;Language;Query\nAny?;English;{ASK}\n;;\n", [ENGLISH]),
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("saved_on_windows", [False, True])
def test_each_format_is_read(tmp_path, name, saved_on_windows):
    text, expected = FILES[name]
    text = "\ufeff" + text.replace("\n", "\r\n") if saved_on_windows else text
    (tmp_path / name).write_bytes(text.encode())
    assert sorted(read_pairs(tmp_path / name), key=repr) == expected


def test_a_folder_with_a_workbook_and_a_gzipped_file(tmp_path):
    book = Workbook()
    book.active.append(["question", "lang", "SPARQL"])
    book.active.append(["Etwas?", "de", ASK])
    book.save(tmp_path / "b.xlsx")
    (tmp_path / "~$b.xlsx").write_text("lock")
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(FILES["own.jsonl"][0].encode()))
    assert read_pairs(tmp_path) == [ENGLISH, GERMAN]


def test_written_pairs_are_read_back(tmp_path):
    pairs = [Pair('Größe "x"?', "ASK {\n}", "de", synthetic=True), Pair("Any?", ASK)]
    stream = io.StringIO()
    write_pairs(pairs, stream)
    (tmp_path / "p.jsonl").write_text(stream.getvalue(), encoding="utf-8")
    assert read_pairs(tmp_path / "p.jsonl") == pairs


def test_a_follow_up_is_no_pair(tmp_path):
    lines = [{"question": q, "sparql": ASK, "conversation": "c"} for q in ("Any?", "And now?")]
    (tmp_path / "p.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert read_pairs(tmp_path / "p.jsonl") == [Pair("Any?", ASK)]


def test_gold_answers_come_from_qald_and_from_beside_a_sciqa_file(tmp_path):
    (tmp_path / "qald.json").write_text(FILES["qald.json"][0])
    found = [(record.id, record.answer) for record in read_records(tmp_path / "qald.json")]
    assert found == [("7-en", True), ("7-de", True)]
    results = {"head": {"vars": ["a", "b"]}, "results": {"bindings": [{"a": {"value": "x"}}]}}
    (tmp_path / "questions.json").write_text(FILES["sciqa.json"][0])
    (tmp_path / "answers.json").write_text(json.dumps({"answers": [{"id": 1, "answer": results}]}))
    assert read_records(tmp_path / "questions.json")[0].answer == [["x", None]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("p.jsonl", b'{"question": "a"}\n{oops', "line 2: not valid JSON"),
        ("p.jsonl", b'{"sparql": "ASK {}"}', 'line 1 has no "question"'),
        ("p.jsonl", b'{"question": 5}', "line 1 is not laid out"),
        ("p.jsonl", b'{"question": "a", "format": 2}', "Upgrade"),
        ("p.jsonl", b'{"question": "a"}', "no question with a SPARQL query"),
        ("p.jsonl", b'{"question": "\xe4"}', "not UTF-8"),
        ("p.jsonl", b'{"question": "a", "lang": "Elvish"}', "no language code"),
        ("p.json", b"{}", 'no list of "questions"'),
        ("p.json.gz", b"{}", "Cannot read"),
        ("p.yml", b"a: [", "not valid YAML"),
        ("p.ttl", b"<a> <b>", "not valid Turtle"),
        ("p.docx", b"", "not a file of questions"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(LexygenError, match=message):
        read_pairs(tmp_path / name)


def test_the_pairs_that_an_endpoint_publishes(tmp_path):
    name = "https://example.org/.well-known/sparql-examples"
    example = f'<urn:one> sh:ask "{ASK}" ; rdfs:comment "Any?"@en .'
    (tmp_path / "g.trig").write_text(f"{PREFIXES} GRAPH <{name}> {{ {example} }}")
    with prepare(tmp_path / "g.trig", tmp_path / "cache") as prepared:
        assert published_pairs(prepared.graph, "https://example.org/sparql") == [ENGLISH]
        assert published_pairs(prepared.graph, "https://example.com/sparql") == []
