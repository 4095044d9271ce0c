import gzip

import pytest
from pyoxigraph import RdfFormat, serialize

from lexygen.exygen.profiling import prepare, profile_of
from lexygen.kg.errors import LexygenError
from lexygen.kg.rdf.files import read_quads
from tests.graphs.mock_endpoint import mock_endpoint

COUNT = "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }"


def stored_triples(prepared):
    return int(prepared.graph.query(COUNT, trusted=True).rows()[0][0].value)


@pytest.mark.parametrize(
    ("name", "syntax"),
    [
        ("g.TTL", "ttl"),
        ("g.nt.GZ", "nt"),
        ("g.nq", "nq"),
        ("my graph.trig", "trig"),
        ("g.rdf.gz", "rdf"),
        ("g.owl", "rdf"),
        ("g.jsonld", "jsonld"),
    ],
)
def test_each_format_as_windows_saves_it(library, library_file, tmp_path, name, syntax):
    text = serialize(read_quads(library_file), format=RdfFormat.from_extension(syntax))
    content = b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n")
    (tmp_path / name).write_bytes(gzip.compress(content) if "gz" in name.lower() else content)
    with prepare(tmp_path / name, tmp_path / "cache") as prepared:
        assert prepared.profile.classes == library.profile.classes
        assert stored_triples(prepared) == library.profile.triples


def test_a_folder_is_the_union_of_its_graphs(tmp_path):
    (tmp_path / "data/more").mkdir(parents=True)
    (tmp_path / "data/a.trig").write_text(
        "<a:g> { <a:s> <a:p> 1, 2 } <a:h> { <a:s> <a:p> 2 } _:b <a:p> 3 ."
    )
    (tmp_path / "data/more/b.ttl").write_text("<a:s> <a:p> 1 . _:b <a:p> 3 .")
    (tmp_path / "data/._a.ttl").write_bytes(b"\x00\x05")
    (tmp_path / "data/notes.txt").write_text("no RDF")
    with prepare(tmp_path / "data", tmp_path / "cache") as prepared:
        assert stored_triples(prepared) == prepared.profile.triples == 4
        assert prepared.graph.query("ASK { GRAPH <a:h> { ?s ?p 2 } }").boolean


def test_relative_iris_can_be_asked_about(tmp_path):
    name = "g.ttl"
    (tmp_path / name).write_text('<#Ada_Byron> <born> "London" .\n')
    with prepare(tmp_path / name, tmp_path / "cache") as prepared:
        [match] = prepared.names.exact(["ada byron"])["ada byron"]
        assert prepared.graph.query(f"ASK {{ <{match.term.value}> ?p 'London' }}").boolean
        assert prepared.warnings == []


def test_bad_iris_are_counted_and_not_fatal(tmp_path):
    lines = [f'<http://example.org/{name}> <a:p> "x" .' for name in ("a b", "c|d", "100%", "fine")]
    (tmp_path / "g.nt").write_text("\n".join(lines))
    with prepare(tmp_path / "g.nt", tmp_path / "cache") as prepared:
        assert stored_triples(prepared) == 4
        assert "Invalid IRIs in the graph: 3" in prepared.warnings[0]
        assert len(prepared.sample_triples()) == 1


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("g.ttl", b"<a:s> <a:p> 1 .\n<a:s> <a:p> .", "line 2"),
        ("g.ttl", b"", "no triples"),
        ("g.ttl", '<a:s> <a:p> "é" .'.encode("latin-1"), "UTF-8"),
        ("g.ttl", "<a:s> <a:p> 1 .".encode("utf-16"), "UTF-8"),
        ("g.ttl.gz", b"<a:s> <a:p> 1 .", "gzip"),
        ("g.ttl.gz", gzip.compress(b"<a:s> <a:p> 1 ." * 99)[:-9], "ended before"),
        ("g.rdf", b"<html><body>Sign in</body></html>", "not valid RDF/XML"),
        ("g.owl", b"@prefix : <http://example.org/> . :s :p 1 .", "If it is Turtle"),
        ("g.rdf", b'<?xml version="1.0" encoding="ISO-8859-1"?><a/>', "Save it as UTF-8"),
        ("g.csv", b"a,b", "does not tell its format"),
    ],
    ids=range(10),
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(LexygenError, match=cause) as caught:
        prepare(tmp_path / name, tmp_path / "cache")
    assert name in str(caught.value)


def test_a_missing_file_and_an_empty_folder(tmp_path):
    with pytest.raises(LexygenError, match="does not exist"):
        prepare(tmp_path / "none.ttl", tmp_path / "cache")
    with pytest.raises(LexygenError, match="holds no RDF file"):
        prepare(tmp_path, tmp_path / "cache")


def rdf_xml(entities, text):
    return (
        f'<?xml version="1.0"?><!DOCTYPE rdf:RDF [{entities}]>'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        f'<rdf:Description rdf:about="a:s"><rdf:value>{text}</rdf:value></rdf:Description>'
        "</rdf:RDF>"
    )


def test_no_parser_fetches_anything(tmp_path):
    with mock_endpoint(lambda request: (200, {}, "{}")) as (url, requests):
        (tmp_path / "g.jsonld").write_text(f'{{"@context": "{url}", "@id": "a:s", "p": 1}}')
        (tmp_path / "g.rdf").write_text(rdf_xml(f'<!ENTITY e SYSTEM "{url}">', "&e;"))
        with pytest.raises(LexygenError, match="fetches no remote context"):
            prepare(tmp_path / "g.jsonld", tmp_path / "cache")
        with pytest.raises(LexygenError, match="not valid RDF/XML"):
            prepare(tmp_path / "g.rdf", tmp_path / "cache")
    assert requests == []


def test_entities_that_multiply_are_refused(tmp_path):
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(6))
    (tmp_path / "g.rdf").write_text(rdf_xml(f'<!ENTITY e0 "text">{nested}', "&e6;"))
    with pytest.raises(LexygenError, match="longer than the limit"):
        prepare(tmp_path / "g.rdf", tmp_path / "cache")


def test_internal_entities_are_expanded(tmp_path):
    (tmp_path / "g.rdf").write_text(rdf_xml('<!ENTITY e "text">', "&e;"))
    [[value]] = profile_of(tmp_path / "g.rdf", tmp_path / "cache").samples.values()
    assert value.value == "text"
