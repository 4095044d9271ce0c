import pytest
from pyoxigraph import NamedNode

from lexygen.exygen.profiling.sampling import STRATEGIES, Sampling, sample
from lexygen.kg.embedder import SentenceEmbedder
from lexygen.kg.errors import LexygenError, QueryTimeoutError
from lexygen.kg.rdf.terms import RDF_TYPE, Iri, Literal

W = "http://example.org/wide/"


class ByLength:
    """Texts of equal length are alike, and all others unlike."""

    name = "by length"

    def embed(self, texts):
        return [[float(len(text) % 16 == n) for n in range(16)] for text in texts]


def test_the_default_finds_everything_with_a_fraction_of_the_triples(wide):
    drawn = sample(wide.graph, wide.profile, Sampling(nodes=2))
    assert {triple.predicate.value for triple in drawn.triples} == set(wide.profile.properties)
    assert (drawn.predicate_coverage, drawn.class_coverage, drawn.missing_triples) == (1, 1, 0)
    assert len(drawn.triples) < wide.profile.triples / 4


def test_it_stops_at_its_target(wide):
    drawn = sample(wide.graph, wide.profile, Sampling(nodes=1, hops=1, target=0.5))
    assert 0.5 <= drawn.predicate_coverage < 0.6


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_sample_is_seeded_and_keeps_types_and_labels(wide, strategy):
    first, again, other = (
        sample(
            wide.graph, wide.profile, Sampling(strategy, nodes=3, degree=2, seed=seed), ByLength()
        )
        for seed in (1, 1, 2)
    )
    assert first.ntriples() == again.ntriples() != other.ntriples()
    nodes = {t.object for t in first.triples if t.object.value.startswith(W + "n")}
    for predicate in (RDF_TYPE, W + "name"):
        assert {t.subject for t in first.triples if t.predicate == NamedNode(predicate)} >= nodes
    assert nodes


def test_the_measures_are_the_papers(wide):
    drawn = sample(wide.graph, wide.profile, Sampling("brute-force", nodes=1, hops=1))
    found = {triple.predicate.value for triple in drawn.triples}
    missed = sum(c.triples for iri, c in wide.profile.properties.items() if iri not in found)
    assert drawn.predicate_coverage == len(found) / 62 < 1
    assert drawn.missing_triples == missed / wide.profile.triples


def test_pruning_and_degree_shrink_the_walk(wide):
    sizes = [
        len(
            sample(
                wide.graph, wide.profile, Sampling(strategy, nodes=5, keep=keep, degree=2)
            ).triples
        )
        for strategy, keep in [
            ("degree", 1),
            ("degree-high-low", 1),
            ("brute-force", 0.5),
            ("brute-force", 1),
        ]
    ]
    assert sizes == sorted(set(sizes))


def test_terms_are_probed_for_where_they_cannot_be_listed(wide):
    class Huge:
        def query(self, sparql, **options):
            if "GROUP BY" in sparql:
                raise QueryTimeoutError.after(1)
            return wide.graph.query(sparql, **options)

    drawn = sample(Huge(), None, Sampling(nodes=1, hops=1))
    assert {triple.predicate.value for triple in drawn.triples} == set(wide.profile.properties)


def test_the_stored_sample_has_plain_terms(library):
    triples = library.sample_triples()
    book, title = Iri("http://example.org/resource/b1"), Iri("http://example.org/library#title")
    assert (book, title, Literal("Relativity")) in triples
    assert library.sample_triples() == triples


@pytest.mark.parametrize("wrong", [{"strategy": "best"}, {"nodes": 0}, {"keep": 50}])
def test_wrong_settings_are_refused(wrong):
    with pytest.raises(LexygenError, match="must"):
        Sampling(**wrong)


def test_the_embedder_loads_nothing_until_it_is_needed():
    assert SentenceEmbedder("no/such-model").embed([]) == []
