"""What a word would do if it were approved: its kind, and a question with its answer."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from ...grammar.composition.degrees import sense_condition
from ...grammar.language.entry import Entry, Form
from ...grammar.language.inflection import inflector
from ...grammar.language.replies import replies
from ...grammar.lexicon.taught import WordKind, is_only_a_noun, is_time, word_kinds
from ...grammar.meaning.nodes import Condition, Related, Things
from ...grammar.meaning.paths import Path
from ...grammar.meaning.questions import Rows
from ...grammar.meaning.trees import find
from ...grammar.understanding import Reading
from ...kg.errors import LexygenError, QueryError
from ...kg.names.matches import Match
from ...kg.rdf.terms import Iri
from ...kg.support.languages import pack_file
from ..knowledge.parts import Knowledge
from ..reply import answers
from ..reply.columns import Columns
from ..reply.figures import figure_of, with_figure
from ..storage.lessons import Lesson
from .taught_words import entries_of, target_of

_THINGS_SEEN = 30
_THINGS_TRIED = 3
_ROWS = 200
_SECONDS = 5.0
_FORMS = (Form.PLURAL, Form.INFINITIVE, Form.PRESENT, Form.PARTICIPLE, Form.SUPERLATIVE)


@dataclass(frozen=True, slots=True)
class Sample:
    kind: WordKind
    # None if no question works with the word.
    question: str | None = None
    answer: str | None = None


def samples_of(knowledge: Knowledge, lesson: Lesson) -> list[Sample]:
    """One for each kind of word that it could be, the likeliest first."""
    kinds = _kinds(knowledge, replace(lesson, details={}))
    if kinds[0] == "noun" and is_only_a_noun(lesson.text, lesson.language):
        kinds = ["noun"]
    samples = [_sample(knowledge, lesson, kind) for kind in kinds]
    return [sample for sample in samples if sample.question] or samples[:1]


def sample_of(knowledge: Knowledge, lesson: Lesson) -> Sample:
    return _sample(knowledge, lesson, _kinds(knowledge, lesson)[0])


def _kinds(knowledge: Knowledge, lesson: Lesson) -> list[WordKind]:
    if lesson.kind != "word" or (target := target_of(knowledge, lesson.target)) is None:
        raise LexygenError("This lesson is not a word for something that the graph holds.")
    kinds = word_kinds(lesson.text, lesson.language, target, knowledge.view)
    return [kind for kind in kinds if kind == lesson.details.get("word_kind")] or kinds


def _sample(knowledge: Knowledge, lesson: Lesson, kind: WordKind) -> Sample:
    entries = entries_of(knowledge, replace(lesson, details={"word_kind": kind}))
    language, sense = lesson.language, entries[0].sense
    wanted = {step.property for step in sense.relation.steps}
    grammar = knowledge.grammar.trying(language, entries)
    for question in _questions(knowledge, lesson, kind, entries[0]):
        reading = grammar.understand(question, language).reading
        # The question may also have a reading without the word's new sense.
        if reading and wanted <= _properties(reading):
            with suppress(QueryError):
                return Sample(kind, question, _answer(knowledge, reading, language))
    return Sample(kind)


def _properties(reading: Reading) -> set[str]:
    return {step.property for path in find(reading.meaning, Path) for step in path.steps}


def _questions(knowledge: Knowledge, lesson: Lesson, kind: WordKind, entry: Entry) -> Iterator[str]:
    language, target = lesson.language, target_of(knowledge, lesson.target)
    forms = inflector(language).forms(entry.word, entry.frame)
    slots = {str(form): forms.get(form, (lesson.text,))[0] for form in _FORMS}
    slots["preposition"] = next(iter(entry.word.prepositions), "")
    slots["word"] = forms.get(Form.SINGULAR, (lesson.text,))[0].replace("|", "")
    key: str = "degree" if kind in ("more", "less") else kind
    things: list[dict[str, str]] = [{}]
    if isinstance(target, Path):
        key = "time_verb" if kind == "verb" and is_time(target, knowledge.view) else key
        things = [
            _named(knowledge, thing, language)
            for thing in _owners(knowledge, lesson, Related(target))
        ]
    elif kind == "adjective":
        things = [
            _named(knowledge, t, language)
            for t in _owners(knowledge, lesson, sense_condition(entry.sense))
        ]
    for thing in things:
        for template in pack_file(language, "samples").get(key, ()):
            question = " ".join(template.format(**slots, **thing).split())
            question = question.replace(" ?", "?").replace("¿ ", "¿")
            yield re.sub(r"\w", lambda letter: letter[0].upper(), question, count=1)


def _owners(knowledge: Knowledge, lesson: Lesson, having: Condition) -> list[Match]:
    """Things that meet the condition: the one of the example, then the best known."""
    query = knowledge.grammar.query(Rows(Things((having,)), limit=_THINGS_SEEN))
    rows = knowledge.graph.query(query, trusted=True, timeout=_SECONDS).rows()
    found = [knowledge.names.entity(iri.value) for (iri,) in rows if isinstance(iri, Iri)]
    given = [knowledge.names.entity(iri) for iri in filter(None, [lesson.details.get("thing")])]
    return [*given, *sorted(found, key=lambda match: -match.prominence)][:_THINGS_TRIED]


def _named(knowledge: Knowledge, thing: Match, language: str) -> dict[str, str]:
    classes, iri = knowledge.view.classes, thing.term.value
    kind = max(
        sorted(thing.classes & classes.keys()), key=lambda c: classes[c].entities, default=""
    )
    return {
        "thing": knowledge.names.labels([iri], language)[iri],
        "class": knowledge.grammar.term_name(kind, language) if kind else "",
    }


def _answer(knowledge: Knowledge, reading: Reading, language: str) -> str:
    graph, sparql, words = knowledge.graph, reading.sparql, replies(language)
    result = graph.query(sparql, trusted=True, timeout=_SECONDS, row_limit=_ROWS)
    labels = answers.labels_for(knowledge.names, result, language)
    figure = figure_of(knowledge, reading.meaning, result)
    columns = Columns(knowledge.numbers, sparql, labels, language, figure)
    if reading.describes:
        return answers.description(words, "", result, columns).lstrip(". ")
    total = answers.total_rows(graph, sparql, result, trusted=True)
    return answers.sentence(words, with_figure(result, figure), columns, total, reading)
