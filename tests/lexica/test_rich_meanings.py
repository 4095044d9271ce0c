"""Conditions along a path, repetition and arithmetic, from the sheet to the answer."""

import io

import pytest

from lexygen.agent.teaching.samples import sample_of
from lexygen.grammar.lexicon.checking import check_entries
from lexygen.grammar.lexicon.loading import load_lexica
from lexygen.grammar.lexicon.ontolex_export import write_ontolex
from lexygen.grammar.lexicon.sheet import sheet_rows
from lexygen.kg.errors import LexygenError
from lexygen.kg.profile.partitions import Description, Profile, PropertyPartition
from lexygen.kg.rdf.terms import XSD, Literal
from lexygen.kg.support.spreadsheets import write_table

from .atlas import essence
from .staff import EX, GRAPH, answer, chatting

SHEET = """en,de,kind,meaning
workplace,,noun,"px2[px3 = ""F""]/px4"
haunt,,noun,px2[not px5][a Spell]/px4
work +at,,verb,"px2[px3 = ""F""|""X""]/px4"
overlord,,noun,px1+
clan,,noun,px1*
underling,,noun,(^px1)+
occupancy,die Belegung,noun,heads / rooms
surplus,,noun,(heads - rooms) * 2
cramped,,gradable,more heads/rooms
overfull,,adjective,heads ÷ rooms > 5
hub,,class,Site[heads >= 30][rooms > 10]
outsider,,class,px2/px4 != Southgate
regular,,noun,"^px4[px3 = F]/^px2"
crowd,,noun,sum(px2/px4/heads)
homeless,,adjective,not px2
loner,,class,Person[not px2]
busyness,,noun,px2/px4/(heads + rooms)
"""


@pytest.fixture(scope="module")
def chat(tmp_path_factory):
    with chatting(tmp_path_factory.mktemp("staff"), GRAPH, SHEET) as chat:
        yield chat


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is the workplace of Ann?", {"Northgate"}),
        ("What is the haunt of Ann?", {"Northgate"}),
        ("Who works at Southgate?", {"Bob"}),
        ("Who are the overlords of Ann?", {"Bob", "Cem"}),
        ("What is the clan of Bob?", {"Bob", "Cem"}),
        ("How many underlings does Cem have?", {2}),
        ("What is the occupancy of Northgate?", {7.5}),
        ("Was ist die Belegung von Southgate?", {2}),
        ("What is the average occupancy of sites?", {4.75}),
        ("Which sites have an occupancy under 3?", {"Southgate"}),
        ("What is the surplus of Southgate?", {40}),
        ("Which is the most cramped site?", {"Northgate"}),
        ("Which sites are more cramped than Southgate?", {"Northgate"}),
        ("Which sites are overfull?", {"Northgate"}),
        ("List the hubs", {"Southgate"}),
        ("List the outsiders", {"Ann"}),
        ("Who are the regulars of Southgate?", {"Bob"}),
        ("What is the crowd of Ann?", {70}),
        ("Which persons have a crowd under 50?", {"Bob"}),
        ("Which persons are homeless?", {"Cem"}),
        ("List the loners", {"Cem"}),
        ("What is the busyness of Bob?", {60}),
    ],
)
def test_a_word_works_in_any_question(chat, question, expected):
    found = chat.ask(question, None)
    first = {found.labels.get(c["value"]) for r in rows(found) for c in r.values()} - {None}
    assert expected in (answer(chat, question), first)


def rows(turn):
    return (turn.results or {}).get("results", {}).get("bindings", [])


@pytest.mark.parametrize(
    "question",
    ["Was ist der Arbeitsplatz von Ann?", "¿Cuál es el lugar de trabajo de Ann?"],
)
def test_a_word_works_in_the_languages_that_know_its_translation(chat, question):
    assert answer(chat, question) == {"Northgate"}


def as_csv(entries, prefixes):
    text = io.StringIO()
    write_table(sheet_rows(entries, prefixes), text)
    return text.getvalue()


@pytest.mark.parametrize(("name", "write"), [("a.ttl", write_ontolex), ("a.csv", as_csv)])
def test_they_survive_export(chat, tmp_path, name, write):
    entries, profile = chat.knowledge.entries, chat.knowledge.profile
    (tmp_path / name).write_text(write(entries, {"ex": EX}))
    again, problems = load_lexica([tmp_path / name], profile)
    assert (essence(again), problems) == (essence(entries), [])


def test_they_fit_the_data(chat):
    knowledge = chat.knowledge
    assert check_entries(knowledge.entries, knowledge.graph, knowledge.profile) == []


@pytest.mark.parametrize(
    ("meaning", "cause"),
    [
        ("px2[px3 = ]/px4", "A value must follow ="),
        ("px2[px3 = F/px4", "ends too early"),
        ("(px2[px3 = F]/px4)+", "cannot be repeated"),
        ("heads * px4", "must lead to numbers"),
        ("heads / 0", "divide by zero"),
        ("100 / heads", "Start a calculation with a property"),
        ("heads / 1,000", "ambiguous"),
        ("[a Site]", "need a property"),
        ("px2[px3 = H]/px4", "No data fits"),
        ("px2[a ex:Lease]/px4", "Nothing in the graph is of the class ex:Lease"),
        ("heads / ex:desks", "does not use the property ex:desks"),
    ],
)
def test_a_bad_meaning_is_named_with_its_cause(chat, tmp_path, meaning, cause):
    knowledge = chat.knowledge
    (tmp_path / "en.csv").write_text(f'word,kind,meaning\nthing,noun,"{meaning}"')
    entries, problems = load_lexica([tmp_path / "en.csv"], knowledge.profile, knowledge.names)
    [problem] = problems + check_entries(entries, knowledge.graph, knowledge.profile)
    assert cause in problem.cause


def test_the_first_formats_paths_and_labels_mean_what_they_did(tmp_path):
    labels = {"a:p": "weight [kg]", "a:q": "start - end", "a:r": "C++", "a:year": "year"}
    profile = Profile(
        properties={iri: PropertyPartition(datatypes={XSD + "integer": 1}) for iri in labels}
        | {"a:s": PropertyPartition(object_classes={"a:C": 1})},
        descriptions={iri: Description([Literal(text)]) for iri, text in labels.items()},
    )
    meanings = ["weight [kg]", "start - end", "s / C++", "year/^year"]
    rows = "".join(f"word,noun,{meaning}\n" for meaning in meanings)
    (tmp_path / "en.csv").write_text(f"word,kind,meaning\nlexygen,format,1\n{rows}")
    entries, _ = load_lexica([tmp_path / "en.csv"], profile)
    assert [[step.property for step in entry.sense.relation.steps] for entry in entries] == [
        ["a:p"],
        ["a:q"],
        ["a:s", "a:r"],
        ["a:year", "a:year"],
    ]


@pytest.mark.parametrize(
    ("word", "meaning", "question", "expected"),
    [
        ("throng", "heads * rooms", "What is the throng of Northgate?", {120}),
        ("roomy", "rooms > 10", "Which sites are roomy?", {"Southgate"}),
        ("outpost", "Site[heads < 35][rooms > 1]", "List the outposts", {"Northgate"}),
        ("perch", 'px2[px3 = "G"]/px4', "What is the perch of Ann?", {"Southgate"}),
        ("Vorfahr", "px1/px1", "Who are the ancestors of Ann?", {"Cem"}),
    ],
)
def test_any_meaning_can_be_taught(chat, word, meaning, question, expected):
    lesson = chat.teaching.propose_word(word, "de" if word.istitle() else "en", meaning)
    assert sample_of(chat.knowledge, lesson).question
    chat.teaching.approve(lesson.id)
    assert answer(chat, question) == expected


def test_a_taught_meaning_that_cannot_be_read_gets_its_cause(chat):
    with pytest.raises(LexygenError, match="no property named 'roms'"):
        chat.teaching.propose_word("throng", "en", "heads * roms")


def test_no_meaning_upsets_the_rest_of_the_grammar(chat):
    for question in ("Which persons have no flurb?", "What is the flurb of Ann?"):
        assert chat.ask(question, None).status != "error"
    assert chat.suggestions("en")
    assert chat.knowledge.grammar.synthetic_pairs(40, ["en", "de"])
