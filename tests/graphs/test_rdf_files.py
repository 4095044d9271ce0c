import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import pytest
from pyoxigraph import Literal, NamedNode, RdfFormat, serialize

from lexygen.agent import Chat
from lexygen.exygen.profiling import GraphOptions, prepare, profile_of
from lexygen.kg.errors import LexygenError
from lexygen.kg.rdf.files import rdf_files, read_quads
from lexygen.kg.rdf.terms import OWL, RDF_TYPE, RDFS
from tests.graphs.mock_endpoint import mock_endpoint

COUNT = "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }"


def stored_triples(prepared):
    return int(prepared.graph.query(COUNT, trusted=True).rows()[0][0].value)


def zipped(members):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, content in members.items():
            writer.writestr(name, content)
    return archive.getvalue()


def values(path):
    return sorted(quad.object.value for quad in read_quads(path))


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
        ("g.n3.bz2", "ttl"),
        ("g.owl.xz", "ttl"),
        ("g.owl", "jsonld"),
        ("g.xml", "rdf"),
    ],
)
def test_each_format_as_windows_saves_it(library, library_file, tmp_path, name, syntax):
    text = serialize(read_quads(library_file), format=RdfFormat.from_extension(syntax))
    content = b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n")
    packers = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress}
    (tmp_path / name).write_bytes(packers.get(name.lower().rpartition(".")[2], bytes)(content))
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
        ("g.ttl.bz2", b"<a:s> <a:p> 1 .", "could not be read"),
        ("g.ttl.xz", lzma.compress(b"<a:s> <a:p> 1 ." * 99)[:-9], "ended before"),
        ("g.zip", b"<a:s> <a:p> 1 .", "not a zip file"),
        ("g.zip", zipped({"notes.txt": b"no RDF"}), "holds no RDF file"),
        ("g.zip", zipped({"a.ttl": b"<a:s> <a:p> ."}), "g.zip/a.ttl is not valid Turtle"),
        ("g.n3", b"{ ?x a <a:C> } => { ?x a <a:D> } .", "no rules or formulas"),
        ("g.jsonld", b'{"@context": "https://schema.org",\n}', "line 2"),
        ("g.ttl.gz", b"<a:s> <a:p> 1 .", "gzip"),
        ("g.ttl.gz", gzip.compress(b"<a:s> <a:p> 1 ." * 99)[:-9], "ended before"),
        ("g.rdf", b"<html><body>Sign in</body></html>", "not valid RDF/XML"),
        ("g.owl", b'<?xml version="1.0"?>\n<Ontology xmlns="a:owl#"/>', "is in OWL/XML"),
        ("g.owl", b"Prefix(:=<a:>)\nOntology(<a:o>)", "functional syntax"),
        ("g.owl", b"# saved\nPrefix: : <a:>\nOntology: <a:o>", "Manchester syntax"),
        ("g.rdf", b'<?xml version="1.0" encoding="Klingon"?><a/>', "Klingon is not known"),
        ("g.rdf", b'<?xml version="1.0" encoding="US-ASCII"?><a>\xe9</a>', "not be decoded"),
        ("g.csv", b"a,b", "does not tell its format"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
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


@pytest.mark.parametrize(
    ("declared", "saved", "text"),
    [
        ("ISO-8859-1", "latin-1", "Brünó"),
        ("windows-1252", "cp1252", "5 € – “so”"),
        ("Shift_JIS", "shift_jis", "東京"),
        ("UTF-16", "utf-16", "Brünó 東京"),
        ("utf-16", "utf-8", "Brünó"),
        ("UTF8", "utf-8-sig", "Brünó"),
    ],
)
def test_rdf_xml_is_read_in_its_encoding(tmp_path, declared, saved, text):
    xml = rdf_xml("", text * 3000).replace('"1.0"', f"'1.0' encoding='{declared}'")
    (tmp_path / "g.rdf").write_bytes(xml.encode(saved))
    with prepare(tmp_path / "g.rdf", tmp_path / "cache") as prepared:
        assert prepared.graph.query("SELECT ?o { ?s ?p ?o }").rows()[0][0].value == text * 3000


def test_turtle_as_powershell_writes_it(tmp_path):
    (tmp_path / "g.ttl").write_text('<a:s> <a:p> "é" .', "utf-16")
    assert values(tmp_path / "g.ttl") == ["é"]


def test_an_archive_is_read_like_a_folder(tmp_path):
    members = {
        "dump/a.ttl": b"_:b <a:p> 1 .",
        "dump/b.nt.gz": gzip.compress(b'_:b <a:p> "2" .'),
        "dump/c.xml": rdf_xml("", "3").encode(),
        "dump/README.txt": b"no RDF",
        "__MACOSX/dump/._a.ttl": b"\x00\x05",
    }
    (tmp_path / "g.zip").write_bytes(zipped(members))
    with tarfile.open(tmp_path / "g.tar.gz", "w:gz") as tar:
        for name, content in members.items():
            info = tarfile.TarInfo(f"./{name}")
            info.size = len(content)
            tar.addfile(info, io.BytesIO(content))
    assert values(tmp_path / "g.zip") == values(tmp_path / "g.tar.gz") == ["1", "2", "3"]
    with prepare(tmp_path / "g.zip", tmp_path / "cache") as prepared:
        assert stored_triples(prepared) == prepared.profile.subjects == 3


def test_a_folder_gives_all_its_rdf_and_nothing_else(tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/f.ttl").write_text("<a:s> <a:p> 5 .")
    (data := tmp_path / "data").mkdir()
    (data / "linked").symlink_to(tmp_path / "elsewhere")
    (data / "circle").symlink_to(data)
    for name, content in {
        "a.ttl": b"<a:s> <a:p> 1 .",
        "b.ttl.bz2": bz2.compress(b"<a:s> <a:p> 2 ."),
        "c.zip": zipped({"c.ttl": b"<a:s> <a:p> 3 ."}),
        "d.json": b'{"@id": "a:s", "a:p": 4}',
        "a.ttl.bak": b"<a:s> <a:p> 0 .",
        "photos.zip": zipped({"a.png": b"\x89PNG"}),
        "package.json": b'{"name": "x"}',
        "pom.xml": b"<project/>",
        "query.rq": b"PREFIX a: <a:> SELECT * { ?s ?p ?o }",
    }.items():
        (data / name).write_bytes(content)
    assert [value for file in rdf_files([data]) for value in values(file)] == list("12345")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("b.hdt", b"$HDT"),
        ("b.ttl.zst", b"(\xb5/\xfd"),
        ("b.nt.002", b"ort> <a:p> 1 ."),
        ("export.txt", b"# a dump\n<a:s> <a:p> 1 ."),
        ("dump.gz", gzip.compress(b"@prefix : <a:> . :s :p 1 .")),
        ("b.zip", zipped({"inner.zip": b"PK"})),
    ],
    ids=range(6),
)
def test_a_folders_graph_that_is_not_read_is_an_error(tmp_path, name, content):
    (tmp_path / "a.ttl").write_text("<a:s> <a:p> 1 .")
    (tmp_path / name).write_bytes(content)
    with pytest.raises(LexygenError, match=f"{name}.* would be left out"):
        rdf_files([tmp_path])


@pytest.mark.parametrize(
    "context",
    ["https://schema.org", "http://schema.org/", ["https://schema.org/", {"x": "a:x"}]],
)
def test_the_context_of_schema_org_is_known(tmp_path, context):
    book = {"id": "a:b", "type": "Book", "url": "a:u", "datePublished": "1999-04-01"}
    (tmp_path / "g.jsonld").write_text(json.dumps([book | {"@context": context}]))
    schema = "http://schema.org/"
    assert {(q.predicate.value, q.object) for q in read_quads(tmp_path / "g.jsonld")} == {
        (RDF_TYPE, NamedNode(schema + "Book")),
        (schema + "url", NamedNode("a:u")),
        (schema + "datePublished", Literal("1999-04-01", datatype=NamedNode(schema + "Date"))),
    }


def ontology(path, iri, *imports, value):
    path.parent.mkdir(exist_ok=True)
    imported = "".join(f"; owl:imports <{other}>" for other in imports)
    path.write_text(f"@prefix owl: <{OWL}> . <{iri}> a owl:Ontology {imported} ; <a:p> {value} .")


def loaded(path):
    with prepare(path, path.parent / ".cache") as prepared:
        rows = prepared.graph.query("SELECT ?o { ?s <a:p> ?o } ORDER BY ?o").rows()
        return [int(value.value) for (value,) in rows], prepared.warnings


def test_imports_beside_the_file_are_followed(tmp_path):
    ontology(tmp_path / "main.owl", "a:main", "a:declared", "http://x.test/named.ttl", value=1)
    ontology(tmp_path / "any name.ttl", "a:declared", "a:main", "a:listed", value=2)
    ontology(tmp_path / "named.ttl", "a:other", value=3)
    ontology(tmp_path / "imports/deep one.owl", "a:deep", value=4)
    ontology(tmp_path / "unrelated.ttl", "a:unrelated", value=5)
    (tmp_path / "broken.ttl").write_text("Ontology ...")
    (tmp_path / "catalog-v001.xml").write_text(
        '<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">'
        '<group><uri name="a:listed" uri="imports/deep%20one.owl"/></group></catalog>'
    )
    assert loaded(tmp_path / "main.owl") == ([1, 2, 3, 4], [])
    ontology(tmp_path / "named.ttl", "a:other", value=6)
    assert loaded(tmp_path / "main.owl") == ([1, 2, 4, 6], [])
    apart = GraphOptions((tmp_path / "named.ttl",))
    assert (
        profile_of(tmp_path / "main.owl", tmp_path / ".cache", apart).properties["a:p"].triples == 3
    )


def test_an_import_from_elsewhere_is_named_and_not_read(tmp_path):
    ontology(tmp_path / "private.ttl", "a:private", value=2)
    with mock_endpoint(lambda request: (200, {}, "")) as (url, requests):
        ontology(tmp_path / "data/main.ttl", "a:main", url, "../private.ttl", value=1)
        numbers, [warning] = loaded(tmp_path / "data/main.ttl")
    assert (numbers, requests) == ([1], [])
    assert url in warning
    assert "private.ttl" in warning


def test_a_class_known_only_as_a_parent_can_be_asked_about(tmp_path):
    (tmp_path / "g.owl").write_text(
        f"@prefix : <http://example.org/> . :Oak <{RDFS}subClassOf> :Tree . :a a :Oak ; :girth 3 ."
    )
    with Chat(tmp_path / "g.owl", llm="none") as chat:
        [row] = chat.ask("How many trees are there?").results["results"]["bindings"]
    assert [cell["value"] for cell in row.values()] == ["1"]
