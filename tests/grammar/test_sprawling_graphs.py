"""An encyclopedia: hundreds of properties, uneven types, and a song named after every word."""

import pytest

from .conversing import asker, matches

FACTS = """
@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:arcadia a :Country ; rdfs:label "Arcadia" ; :population 5000 .
:ada a :Person ; rdfs:label "Ada Quill" ; :birthPlace :arcadia ; :residence :arcadia .
:tove a :Lake ; rdfs:label "Tove" ; :country :arcadia ; :inflow :runa, :sile .
:brin a :Lake ; rdfs:label "Brin" ; :country :arcadia ; :namedAfter :ada .
:runa a :River ; rdfs:label "Runa" .
:sile rdfs:label "Sile" .
:song a :Song ; rdfs:label "Lakes" ; :genre :arcadia ; :writer :ada .
:memoir a :Book ; rdfs:label "Ebb" ; :author :ada .
"""


@pytest.fixture(scope="module")
def encyclopedia(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encyclopedia")
    others = "".join(f":x{n} :q{n} :y{n} .\n" for n in range(400))
    (folder / "graph.ttl").write_text(FACTS + others)
    with asker(folder / "graph.ttl", folder / "cache") as encyclopedia:
        yield encyclopedia


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Give me all lakes in Arcadia.", {"Tove", "Brin"}),
        ("Which books did Ada Quill write?", {"Ebb"}),
        ("How many people live in Arcadia?", {"5000"}),
        ("Where is Tove?", {"Arcadia"}),
        # Only a chain of unrelated links leads from a book to the country.
        ("Give me all books in Arcadia.", "no_parse"),
    ],
)
def test_a_vague_link_needs_evidence(encyclopedia, question, expected):
    answer = encyclopedia.ask(question)
    assert matches(answer, expected), answer
