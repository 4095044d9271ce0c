"""One table of behaviour, for the file's index and for each kind of endpoint."""

import pytest

from lexygen.exygen.profiling import GraphOptions, prepare, profile_of
from lexygen.kg.names.matches import MatchKind
from lexygen.kg.rdf.terms import Iri, Literal, write_term

L, R = "http://example.org/library#", "http://example.org/resource/"


@pytest.fixture(
    scope="module", params=["file", "virtuoso", "oxigraph", "virtuoso live", "oxigraph live"]
)
def prepared(request, tmp_path_factory):
    store, _, live = request.param.partition(" ")
    if store == "file":
        yield request.getfixturevalue("library")
        return
    options = GraphOptions(name_limit=1) if live else GraphOptions()
    endpoint = request.getfixturevalue(f"library_on_{store}")
    with prepare(endpoint, tmp_path_factory.mktemp("names"), options) as prepared:
        yield prepared


def entities(matches):
    return [match.term.value.removeprefix(R) for match in matches if isinstance(match.term, Iri)]


@pytest.mark.parametrize(
    ("phrase", "entity", "kind"),
    [
        ("albert einstein", "p1", MatchKind.LABEL),
        ("München", "c1", MatchKind.LABEL),
        ("monaco di baviera", "c1", MatchKind.LABEL),
        ("the professor", "p1", MatchKind.ALIAS),
        ("relativity", "b1", MatchKind.LABEL),
    ],
)
def test_a_whole_name_is_found(prepared, phrase, entity, kind):
    found = prepared.names.exact(
        [phrase, "no such name", "", '"} ?', *(f"the word {n}" for n in range(56))]
    )
    assert list(found) == [phrase]
    assert (found[phrase][0].term, found[phrase][0].kind) == (Iri(R + entity), kind)


@pytest.mark.parametrize("phrase", ["science", "history", "Byron"])
def test_a_value_can_be_queried_as_it_is_given(prepared, phrase):
    [match] = prepared.names.exact([phrase])[phrase]
    assert match.kind is MatchKind.VALUE
    assert prepared.graph.query(f"ASK {{ ?s <{match.property}> {write_term(match.term)} }}").boolean


def test_a_broken_character_is_no_fault(prepared):
    assert prepared.names.exact(["x\ud800y"]) == {}


def test_the_schema_is_no_match(prepared):
    assert prepared.names.exact(["person", "writer", "author"]) == {}


def test_a_surname_finds_the_prominent_bearer_first(prepared):
    found = prepared.names.partial("Einstein")
    assert entities(found) == ["p1", "p2"]
    assert (found[0].similarity, found[0].classes) == (0.5, {L + "Person", L + "Writer"})


def test_an_entity_has_its_classes_prominence_and_links(prepared):
    match, links = prepared.names.entity(R + "c1"), prepared.names.links(R + "c1")
    assert (match.name, match.classes, match.prominence) == ("Munich", {L + "City"}, 8)
    assert links.incoming == {L + "livesIn"}
    assert L + "population" in links.outgoing


def test_labels_follow_the_chain(prepared):
    expected = {
        R + "c1": "München",
        R + "u1": "Massachusetts Institute of Technology",
        R + "c2": "Paris, Texas",
        R + "b1": "Relativity",
        R + "Charles_River": "Charles River",
        L + "P50": "author",
        "http://example.org/unknown/New_York": "New York",
    }
    assert prepared.names.labels(expected, "de") == expected


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("muenchen", ["c1"]),
        ("paris", ["c3", "c2"]),
        ("Ada Byron", ["m1"]),
        ("charles river", ["Charles_River"]),
    ],
)
def test_the_index_knows_other_forms(library, phrase, expected):
    assert entities(library.names.exact([phrase])[phrase]) == expected


def test_padding_is_kept_and_numbers_dates_urls_and_identifiers_are_no_names(library):
    found = library.names.exact(["jfk1", "75001", "1879-03-14", "https://example.org/paris", "Q8"])
    assert [match.term for matches in found.values() for match in matches] == [Literal(" JFK1 ")]


@pytest.mark.parametrize(
    ("phrase", "entity", "kind"),
    [
        ("JFK", "p3", MatchKind.ACRONYM),
        ("M.I.T.", "u1", MatchKind.ACRONYM),
        ("Kennedy, John", "p3", MatchKind.PART),
    ],
)
def test_parts_and_acronyms(library, phrase, entity, kind):
    assert [(m.term, m.kind) for m in library.names.partial(phrase)] == [(Iri(R + entity), kind)]


@pytest.mark.parametrize(
    ("phrase", "entity"),
    [
        ("Albert Einstien", "p1"),
        ("Einstien", "p1"),
        ("Nunich", "c1"),
        ("charlesriver", "Charles_River"),
    ],
)
def test_typos(library, phrase, entity):
    best = library.names.similar(phrase)[0]
    assert (best.term, best.kind) == (Iri(R + entity), MatchKind.TYPO)
    assert 0.7 < best.similarity < 1


@pytest.mark.parametrize(
    "phrase",
    ["", "?!", 'a" OR "b', "NEAR(x y)", "zzzzzz", "\x00", "x " * 500, "\ud800"],
    ids=range(8),
)
def test_odd_phrases_find_nothing(library, phrase):
    names = library.names
    assert (names.exact([phrase]), names.partial(phrase), names.similar(phrase)) == ({}, [], [])


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        (["code", "name", "city_name"], ["name"]),
        (["airline", "country"], ["airline"]),
        (["airlineName", "abbreviation"], ["airlineName"]),
        (["Vorname", "Nachname", "ort"], ["Vorname", "Nachname"]),
        (["nome", "cognome"], ["nome", "cognome"]),
        (["fullName", "firstName", "lastName"], ["fullName"]),
        (["title", "firstName", "lastName"], ["firstName", "lastName"]),
        (["code", "title"], ["title"]),
        (["code", "kind_description"], ["kind_description"]),
        (["code", "colour"], []),
    ],
)
def test_naming_properties(tmp_path, columns, expected):
    rows = (
        f"<a:{n}> a <{L}airlines> ; <{L}{column}> 'Text {column} {n}' ."
        for n in range(4)
        for column in columns
    )
    (tmp_path / "g.ttl").write_text("\n".join(rows))
    profile = profile_of(tmp_path / "g.ttl", tmp_path / "cache")
    assert profile.classes[L + "airlines"].naming == tuple(L + column for column in expected)
