import csv
import io
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lexygen.grammar.language.entry import Form, Frame, Sense, Word
from lexygen.grammar.language.inflection import inflector
from lexygen.grammar.lexicon.loading import load_lexica
from lexygen.grammar.meaning.nodes import Operator
from lexygen.grammar.meaning.paths import SELF, either
from lexygen.kg.errors import LexygenError
from lexygen.kg.rdf.terms import XSD, Iri, Literal

from .atlas import EX, HEADER, PROFILE, load, loaded, path

RIVER = "river,class,,,ex:River\n"


def row(*cells):
    text = io.StringIO()
    csv.writer(text).writerow(cells)
    return text.getvalue()


def condition(name, operator, value):
    return Sense(path(name), value=value, operator=Operator(operator))


@pytest.mark.parametrize(
    ("kind", "meaning", "sense"),
    [
        ("class", "ex:River | City", Sense(start_classes=(EX + "River", EX + "City"))),
        ("class", "country", Sense(start_classes=(EX + "Country",))),
        ("class", "^capital", Sense(path("^capital"))),
        ("class", "country = *", Sense(path("country"))),
        (
            "class",
            "population>150000",
            condition("population", ">", Literal("150000", XSD + "integer")),
        ),
        ("class", "founded ≤ 1800", condition("founded", "<=", Literal("1800", XSD + "gYear"))),
        ("adjective", f"<{EX}country> = {EX}Borea", condition("country", "=", Iri(EX + "Borea"))),
        (
            "adjective",
            "status = “navigable”",
            condition("status", "=", Literal("Navigable", None, "en")),
        ),
        ("adjective", 'status != "a; b"', condition("status", "!=", Literal("a; b"))),
        ("Noun", "country", Sense(path("country"))),
        ("noun", "Twin Town", Sense(path("P17"))),
        ("noun", f"{EX}capital", Sense(path("capital"))),
        (
            "verb",
            "flows through/^(capital|P17)",
            Sense(either([path("flowsThrough", "^capital"), path("flowsThrough", "^P17")])),
        ),
        ("preposition", "self", Sense(SELF)),
        ("gradable", "less population", Sense(path("population"), covariant=False)),
        ("gradable", "population", Sense(path("population"))),
        ("name", "ex:Borea_(country)", Sense(value=Iri(EX + "Borea_(country)"))),
    ],
)
def test_meanings(tmp_path, kind, meaning, sense):
    (entry,) = loaded(tmp_path, HEADER + row("word", kind, "", "", meaning))
    assert entry.sense == sense


def test_synonyms_articles_and_several_meanings(tmp_path):
    text = HEADER + row(
        "der Ort; die Stadt",
        "noun",
        "",
        "vom, in",
        "capital; P17",
        "Country",
        "City",
        "plural: Örter",
    )
    entries = loaded(tmp_path, text, "de.csv")
    assert len(entries) == 4
    assert entries[0].word == Word("Ort", "m", ("von", "in"), ((Form.PLURAL, "Örter"),))
    assert entries[3].word == Word("Stadt", "f", ("von", "in"))
    assert entries[3].sense == Sense(path("P17"), (EX + "Country",), (EX + "City",))
    assert entries[3].source == f"{tmp_path / 'de.csv'}:2"


def test_a_verb_with_a_preposition_is_intransitive(tmp_path):
    entries = loaded(
        tmp_path, HEADER + "flow,verb,,through,flowsThrough\ncross,verb,,,flowsThrough"
    )
    assert [entry.frame for entry in entries] == [Frame.INTRANSITIVE_PP, Frame.TRANSITIVE]


def test_a_prefix_of_the_file_outranks_the_graphs(tmp_path):
    (entry,) = loaded(tmp_path, HEADER + RIVER + "ex:,prefix,,,<urn:other:>\n# a comment\n")
    assert entry.sense.start_classes == ("urn:other:River",)


@pytest.mark.parametrize(
    ("name", "cell", "language"),
    [
        ("it/words.csv", "", "it"),
        ("words.es.csv", "", "es"),
        ("en.csv", "Deutsch", "de"),
        ("x.csv", "de-CH", "de"),
    ],
)
def test_language(tmp_path, name, cell, language):
    (entry,) = loaded(tmp_path, f"{HEADER}river,class,,,River,,,,{cell}", name)
    assert entry.language == language


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("lake,thing,,,River", "'thing' is not a kind"),
        ("lake,class,,,", "The meaning is missing"),
        (",class,,,River", "The word is missing"),
        ("lake,class,x,,River", "'x' is not a gender"),
        ("lake,class,,,zz:Lake", "The prefix zz: is not known"),
        ("lake,class,,,Rivr", "no class named 'Rivr'. Did you mean ex:River?"),
        ("lake,noun,,,capital/", "is not a path: it ends too early"),
        ("lake,noun,,,population > 3", "needs the kind class or adjective"),
        ("big,adjective,,,population > 150.000", "150.000 is ambiguous"),
        ("big,adjective,,,population > many", "A number or a date"),
        ("big,adjective,,,country = Nowhere", "nothing named 'Nowhere'"),
        ("lake,class,,,<urn:a> . <urn:b>", "is not an IRI"),
        ("lake,class,,,River,,,lakes", 'Write a form like "plural: mice"'),
        ("lake,class,,,River,,,,fr", "no language 'fr'"),
        ("lake,class,,,River,,,,en,more", "more cells than the header"),
        ("lake,noun,,," + "(" * 5000, "at most 20 deep"),
        ("lake,noun,,," + "capital/" * 5000, "at most 200 terms"),
        ("lake,noun,,," + "/".join(["(capital|country)"] * 30), "at most 64 alternatives"),
    ],
    ids=lambda text: text[:30],
)
def test_a_malformed_row_is_reported_and_the_others_load(tmp_path, line, cause):
    entries, (problem,) = load(tmp_path, f"{HEADER}{line}\n{RIVER}")
    assert [entry.word.lemma for entry in entries] == ["river"]
    assert str(problem).startswith(f"{tmp_path / 'en.csv'}:2: ")
    assert cause in problem.cause


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(Frame),
    st.lists(st.sampled_from([*'^/|()<>=!;,"*: 1', "capital", "ex:", "River"]), max_size=7),
)
def test_any_meaning_gives_entries_or_a_problem(tmp_path, frame, parts):
    entries, problems = load(tmp_path, HEADER + row("word", frame, "", "", "".join(parts)))
    assert bool(entries) != bool(problems)
    assert all(entry.sense != Sense() for entry in entries)


def test_a_folder_loads_past_a_broken_file(tmp_path):
    (tmp_path / "en.csv").write_text(HEADER + RIVER + RIVER)
    (tmp_path / "~$en.xlsx").write_text("lock")
    (tmp_path / "notes.md").write_text("notes")
    (tmp_path / "de.ods").write_text("")
    entries, (problem,) = load_lexica([tmp_path], PROFILE)
    assert len(entries) == 1
    assert "de.ods is in no format of lexica. Save it as .xlsx" in str(problem)


def test_an_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("words/es/a.csv", HEADER + RIVER)
        archive.writestr("__MACOSX/words/es/._a.csv", "junk")
    (entry,), problems = load_lexica([tmp_path / "all.zip"], PROFILE)
    assert (entry.language, problems) == ("es", [])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("en.csv", HEADER + "lexygen,format,,,3\n", "upgrade Lexygen to read format 3"),
        ("en.csv", "word,sense\nriver,River\n", "no header row with the columns word, kind"),
        ("en.csv", "word,type,meaning\nriver,class,ex:River\n", "no header row"),
        ("en.tar.gz", "not an archive", "could not be unpacked"),
        ("en.ttl", "<urn:a> <urn:b> <urn:c> .", "holds no lexical entry"),
    ],
)
def test_a_named_file_that_is_no_lexicon_is_an_error(tmp_path, name, content, message):
    with pytest.raises(LexygenError, match=message):
        load(tmp_path, content, name)


def test_an_article_chosen_for_its_sound_shows_no_gender(tmp_path):
    entries = loaded(tmp_path, HEADER + "el área; el ámbito,noun,,,population\n", "es.csv")
    assert [inflector("es").gender(entry.word) for entry in entries] == ["f", "m"]
