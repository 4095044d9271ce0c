"""The packs are data, so nothing but a test notices a misspelt name in them."""

import inspect
import pathlib
import re

import pytest

from lexygen.grammar import LANGUAGES
from lexygen.grammar.composition.actions import ACTIONS
from lexygen.grammar.language.entry import Entry, Form, Frame, Sense, Word
from lexygen.grammar.language.pack import pack
from lexygen.grammar.meaning.paths import Path
from lexygen.grammar.wording.phrasebook import phrasebook

from .workshop import EX, answer, grammar_of, opened

ROOT = pathlib.Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "languages.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_template_calls_a_real_action_with_its_arguments(language):
    for template in pack(language).templates:
        names = [*filter(None, template.names), *(name for name, _ in template.constants)]
        assert len(names) == len(set(names)), template.text
        try:
            inspect.signature(ACTIONS[template.action]).bind(None, **dict.fromkeys(names))
        except (KeyError, TypeError) as error:
            pytest.fail(f"{template.action} = {template.text!r}: {error!r}")


def test_every_symbol_is_a_phrase_or_a_class_of_words():
    packs = [pack(language) for language in LANGUAGES]
    # The scanner makes further classes from the lexicon, from numbers and from names.
    files = [*ROOT.glob("grammar/parsing/*.py"), ROOT / "grammar/composition/word_index.py"]
    scanner = "".join(file.read_text("utf-8") for file in files)
    scanned = {*re.findall(r'"([a-z_]+)"', scanner), *Form}
    classes = scanned.union(*(own.sample_words for own in packs))
    for own in packs:
        known = classes | {template.category for template in own.templates}
        assert {s for template in own.templates for s in template.symbols} - known == set()
        assert own.skip_costs.keys() - classes == set()


def test_every_action_has_a_template_and_is_in_the_manual():
    assert {t.action for code in LANGUAGES for t in pack(code).templates} == ACTIONS.keys()
    assert ACTIONS.keys() - set(re.findall(r"`(\w+)`", MANUAL)) == set()


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_pack_can_word_what_english_can(language):
    own = phrasebook(language).data
    for section, patterns in phrasebook("en").data.items():
        if section not in ("agreement", "conjugations", "lists", "rules"):
            assert patterns.keys() - own[section].keys() == set(), section


def entries(language, noun, verb, adjective, gender=None):
    mentor, pluck = Path.along(EX + "P7", True), Path.along(EX + "P9")
    return [
        Entry(language, Frame.NOUN_PP, Word(noun, gender), Sense(mentor), "test:1"),
        Entry(language, Frame.TRANSITIVE, Word(verb), Sense(Path.along(EX + "P7")), "test:2"),
        Entry(language, Frame.GRADABLE, Word(adjective), Sense(pluck), "test:3"),
    ]


# Invented words, so that no list of the packs can know them.
INVENTED = [
    *entries("en", "blorp", "frell", "glumph"),
    *entries("de", "Blorper", "frellen", "glumpfig", "m"),
    *entries("it", "blorpo", "frellare", "glunfo", "m"),
    *entries("es", "blorpo", "frellar", "glunfo", "m"),
]
CONSTRUCTIONS = [
    (
        {"bo"},
        "Who is the blorp of Dina? | Wer ist der Blorper von Dina? | Chi è il blorpo di Dina?"
        " | ¿Quién es el blorpo de Dina?",
    ),
    (
        {"ada"},
        "the blorp of Dina's blorp | der Blorper des Blorpers von Dina"
        " | il blorpo del blorpo di Dina | el blorpo del blorpo de Dina",
    ),
    (
        True,
        "Is Ada the blorp of Cy? | Ist Ada der Blorper von Cy? | Ada è il blorpo di Cy?"
        " | ¿Es Ada el blorpo de Cy?",
    ),
    (
        {"ada"},
        "Which employees have no blorp? | Welche Mitarbeiter haben keinen Blorper?"
        " | Quali dipendenti non hanno nessun blorpo? | ¿Qué empleados no tienen ningún blorpo?",
    ),
    (
        {"bo", "cy"},
        "Which employees does Ada frell? | Welche Mitarbeiter frellt Ada?"
        " | Quali dipendenti sono frellati da Ada? | ¿A qué empleados frella Ada?",
    ),
    (
        {"2"},
        "How many employees are frelled by Ada? | Wie viele Mitarbeiter werden von Ada gefrellt?"
        " | Quanti dipendenti sono frellati da Ada? | ¿Cuántos empleados son frellados por Ada?",
    ),
    (
        {"50"},
        "What is the salary of the employee who frells Dina?"
        " | Was ist das Gehalt des Mitarbeiters, der Dina frellt?"
        " | Qual è lo stipendio del dipendente che frella Dina?"
        " | ¿Cuál es el salario del empleado que frella a Dina?",
    ),
    (
        {"ada"},
        "Which employee frells the most employees? | Welcher Mitarbeiter frellt die meisten"
        " Mitarbeiter? | Quale dipendente frella più dipendenti?"
        " | ¿Qué empleado frella a más empleados?",
    ),
    (
        {"bo"},
        "Who is the glumphest employee? | Wer ist der glumpfigste Mitarbeiter?"
        " | Chi è il dipendente più glunfo? | ¿Quién es el empleado más glunfo?",
    ),
    (
        {"ada", "bo"},
        "Which employees are glumpher than Dina? | Welche Mitarbeiter sind glumpfiger als Dina?"
        " | Quali dipendenti sono più glunfi di Dina? | ¿Qué empleados son más glunfos que Dina?",
    ),
    (
        {"12"},
        "How glumph is the blorp of Cy? | Wie glumpfig ist der Blorper von Cy?"
        " | Quanto è glunfo il blorpo di Cy? | ¿Qué tan glunfo es el blorpo de Cy?",
    ),
]


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    with opened(tmp_path_factory.mktemp("workshop")) as prepared:
        grammar = grammar_of(prepared)
        grammar.add(INVENTED)
        yield prepared, grammar


@pytest.mark.parametrize(
    ("language", "question", "expected"),
    [
        (language, question, expected)
        for expected, row in CONSTRUCTIONS
        for language, question in zip(("en", "de", "it", "es"), row.split(" | "), strict=True)
    ],
)
def test_one_entry_works_in_every_construction(taught, language, question, expected):
    prepared, grammar = taught
    assert answer(prepared, grammar.understand(question, language)) == expected
