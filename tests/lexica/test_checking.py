import pytest

from lexygen.exygen.profiling import prepare
from lexygen.grammar.lexicon.checking import check_entries
from lexygen.grammar.lexicon.loading import load_lexica
from lexygen.kg.rdf.terms import Iri

from .atlas import EX, GRAPH, HEADER


@pytest.fixture(scope="module")
def atlas(tmp_path_factory):
    folder = tmp_path_factory.mktemp("atlas")
    (folder / "atlas.ttl").write_text(GRAPH)
    with prepare(folder / "atlas.ttl", folder / "cache") as prepared:
        yield prepared


def entries_of(atlas, folder, rows):
    (folder / "en.csv").write_text(HEADER + rows)
    entries, problems = load_lexica([folder], atlas.profile, atlas.names)
    assert problems == []
    return entries


def test_sound_entries_have_no_finding(atlas, tmp_path):
    rows = (
        "place; spot,class,,,Place\n"
        "flow,verb,,through,flowsThrough/country,River,Country\n"
        "cross,verb,,,flowsThrough,River,Place\n"
        "major,adjective,,,population > 150000,City\n"
        "open,adjective,,,status = navigable\n"
        "big,gradable,,,population,City\n"
    )
    assert check_entries(entries_of(atlas, tmp_path, rows), atlas.graph, atlas.profile) == []


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("mayor,noun,,,ex:mayor", "The graph does not use the property ex:mayor."),
        ("lake; pond,class,,,ex:Lake", "Nothing in the graph is of the class ex:Lake."),
        ("Cold,name,,,ex:Thule", "The graph does not mention ex:Thule."),
        (
            "flow,verb,,through,^flowsThrough,River,City",
            "The direction of ^ex:flowsThrough fits no data from ex:River to ex:City, "
            "but its reverse does: ex:flowsThrough",
        ),
        (
            "size,noun,,,^population",
            "The direction of ^ex:population fits no data, but its reverse does: ex:population",
        ),
        (
            "huge,adjective,,,population > 500000,City",
            "No data fits ex:population > 500000 from ex:City.",
        ),
        ("free,gradable,,,status", "ex:status leads to no number or date."),
    ],
)
def test_findings(atlas, tmp_path, row, cause):
    (problem,) = check_entries(entries_of(atlas, tmp_path, row), atlas.graph, atlas.profile)
    assert (problem.place, problem.cause) == (f"{tmp_path / 'en.csv'}:2", cause)


def test_a_meaning_may_give_an_entity_by_its_label(atlas, tmp_path):
    rows = "Borean,adjective,,,country = Borea\nthe North,name,,,borea\n"
    values = [entry.sense.value for entry in entries_of(atlas, tmp_path, rows)]
    assert values == [Iri(EX + "Borea")] * 2
