import pyrudof
import pytest
from pyoxigraph import NamedNode, RdfFormat, Store, serialize

from lexygen.exygen.profiling import GraphOptions, prepare, profile_of
from lexygen.exygen.profiling.published_void import void_from_file
from lexygen.exygen.profiling.shex import shapes, write_shex
from lexygen.exygen.profiling.void import write_void
from lexygen.kg.errors import LexygenError
from lexygen.kg.profile.partitions import UNTYPED, Profile, PropertyPartition
from lexygen.kg.rdf.files import read_quads
from lexygen.kg.rdf.terms import RDF_TYPE, XSD, Literal
from lexygen.kg.support.resources import ROOT

L = "http://example.org/library#"
VOID = "PREFIX void: <http://rdfs.org/ns/void#> PREFIX ext: <http://ldf.fi/void-ext#> "
PAIR = "?cp void:class ?c ; void:propertyPartition ?pp . ?pp void:property ?p ."
OF_CLASS = f"?s ?p ?o OPTIONAL {{ ?s a ?t }} BIND(COALESCE(?t, <{UNTYPED}>) AS ?c)"


@pytest.mark.parametrize("graph", ["library", "wide"])
@pytest.mark.parametrize(
    ("in_void", "in_data"),
    [
        (
            "?n ?m { ?d a void:Dataset ; void:triples ?n ; void:distinctSubjects ?m }",
            "(COUNT(*) AS ?n) (COUNT(DISTINCT ?s) AS ?m) { ?s ?p ?o }",
        ),
        (
            "?c ?n { ?x void:class ?c ; void:entities ?n }",
            f"?c (COUNT(DISTINCT ?s) AS ?n) {{ {OF_CLASS} }} GROUP BY ?c",
        ),
        (
            f"?c ?p ?n ?a ?b {{ {PAIR} ?pp void:triples ?n ; void:distinctSubjects ?a ;"
            " void:distinctObjects ?b }",
            "?c ?p (COUNT(*) AS ?n) (COUNT(DISTINCT ?s) AS ?a) (COUNT(DISTINCT ?o) AS ?b)"
            f" {{ {OF_CLASS} }} GROUP BY ?c ?p",
        ),
        (
            f"?c ?p ?k ?n {{ {PAIR} ?pp void:classPartition [ void:class ?k ; void:triples ?n ] }}",
            f"?c ?p ?k (COUNT(*) AS ?n) {{ {OF_CLASS} FILTER(!isLiteral(?o)) OPTIONAL {{ ?o a ?u }}"
            f" BIND(COALESCE(?u, <{UNTYPED}>) AS ?k) }} GROUP BY ?c ?p ?k",
        ),
        (
            f"?c ?p ?k ?n {{ {PAIR} ?pp ext:datatypePartition [ext:datatype ?k; void:triples ?n]}}",
            f"?c ?p ?k (COUNT(*) AS ?n) {{ {OF_CLASS} FILTER(isLiteral(?o))"
            " BIND(DATATYPE(?o) AS ?k) } GROUP BY ?c ?p ?k",
        ),
    ],
    ids=["dataset", "classes", "properties", "object classes", "datatypes"],
)
def test_the_void_equals_sparql_counts(request, graph, in_void, in_data):
    prepared = request.getfixturevalue(graph)
    void = Store()
    void.load(write_void(prepared.profile), RdfFormat.TURTLE)
    described = sorted(
        [term.value for term in row] for row in void.query(f"{VOID}SELECT {in_void}")
    )
    rows = prepared.graph.query(f"SELECT {in_data}", trusted=True).rows()
    assert described == sorted([term.value for term in row] for row in rows) != []


def test_the_profile_has_overlaps_descriptions_samples_and_prefixes(library):
    profile = library.profile
    assert profile.classes[L + "Person"].overlaps == {L + "Writer": 2}
    assert profile.classes[L + "Address"].entities == 1
    assert profile.classes[L + "City"].naming == ()
    assert profile.descriptions[L + "Writer"].parents == [L + "Person"]
    assert profile.descriptions[L + "P50"].ranges == [L + "Writer"]
    assert set(profile.samples[L + "genre"]) == {Literal("science"), Literal("history", None, "en")}
    assert profile.prefixes["library"] == L
    assert profile.prefixes["r"] == "http://example.org/resource/"
    assert Profile.from_json(profile.to_json()) == profile


def test_numbers_are_counted_by_value_as_in_the_store(tmp_path):
    ill_formed = ", ".join(f'"{text}"^^<{XSD}decimal>' for text in ("x", "1.5 ", "0_1.5"))
    (tmp_path / "g.ttl").write_text(f"<a:s> <a:p> 1.5, 1.50, 7, 07, {ill_formed} .")
    with prepare(tmp_path / "g.ttl", tmp_path / "cache") as prepared:
        stored = prepared.graph.query("SELECT * { ?s ?p ?o }").bindings
        assert prepared.profile.triples == len(stored) == 5


def test_samples_are_spread_over_the_values(wide):
    numbers = [
        int(s.value.split()[-1]) for s in wide.profile.samples["http://example.org/wide/name"]
    ]
    assert len(set(numbers)) == 20
    assert max(numbers) - min(numbers) > 200


def test_an_ontology_describes_but_is_not_data(library, library_file, tmp_path):
    ontology = tmp_path / "more.ttl"
    ontology.write_text(
        "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."
        f'<{L}City> rdfs:label "Stadt"@de ; rdfs:subClassOf <{L}Place> .'
        f'<{L}Place> rdfs:label "Ort" . <{L}Atlantis> a <{L}City> .'
    )
    with prepare(library_file, tmp_path, GraphOptions(ontologies=(ontology,))) as prepared:
        assert prepared.profile.triples == library.profile.triples
        assert prepared.profile.descriptions[L + "City"].parents == [L + "Place"]
        labels = prepared.names.labels([L + "City", L + "Place"], "de")
        below = "a/<http://www.w3.org/2000/01/rdf-schema#subClassOf>*"
        places = prepared.graph.query(f"SELECT ?x {{ ?x {below} <{L}Place> }}").rows()
    assert len(places) == library.profile.classes[L + "City"].entities
    assert list(labels.values()) == ["Stadt", "Ort"]


def test_a_void_file_gives_the_counts_back(library, library_file, tmp_path):
    (tmp_path / "void.ttl").write_text(write_void(library.profile))
    read = void_from_file(tmp_path / "void.ttl")
    assert read.properties == library.profile.properties
    assert read.classes[L + "Book"].properties[L + "price"] == PropertyPartition(
        2, 2, 2, {}, {XSD + "decimal": 1, XSD + "string": 1}
    )
    with pytest.raises(LexygenError, match="void:classPartition"):
        void_from_file(library_file)


def test_a_shape_has_proven_cardinalities_references_and_labels(library):
    found = shapes(library.profile)
    assert 'library:P50 @library:Writer // rdfs:label "author" ;' in found[L + "Book"]
    assert "library:price xsd:decimal OR xsd:string ;" in found[L + "Book"]
    assert "library:born xsd:date ? ;" in found[L + "Person"]
    assert "library:knows @library:Person * ;" in found[L + "Person"]
    assert "rdfs:label rdf:langString +" in found[L + "City"]
    assert "library:about @library:Book OR NONLITERAL +" in found[UNTYPED]


def validated(shex, triples):
    rudof = pyrudof.Rudof(pyrudof.RudofConfig())
    rudof.read_shex(shex, pyrudof.ShExFormat.ShExC)
    data = serialize(triples, format=RdfFormat.N_TRIPLES).decode()
    rudof.read_data(data, pyrudof.RDFFormat.NTriples)
    typed = [
        t for t in triples if t.predicate.value == RDF_TYPE and isinstance(t.subject, NamedNode)
    ]
    rudof.read_shapemap(",\n".join(f"{triple.subject}@{triple.object}" for triple in typed))
    statuses = [entry.status for entry in rudof.validate_shex()]
    assert len(statuses) == len(typed)
    return set(statuses)


@pytest.mark.parametrize("name", ["tests/graphs/library.ttl", "data/demo/graph.ttl.gz"])
def test_every_typed_node_conforms(name, tmp_path):
    shex = write_shex(profile_of(ROOT / name, tmp_path))
    assert validated(shex, {quad.triple for quad in read_quads(ROOT / name)}) == {"conformant"}


def test_a_node_that_lacks_a_required_property_does_not_conform(library, library_file):
    triples = {q.triple for q in read_quads(library_file) if q.predicate.value != L + "title"}
    assert validated(write_shex(library.profile), triples) != {"conformant"}
