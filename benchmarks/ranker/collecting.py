"""The cases of one run, with questions that are made unanswerable.

Nearly all of a benchmark's questions have an answer, and users' questions often have none. A model
trained on the benchmarks alone would take any unknown word for the nearest term.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from random import Random

from lexygen.agent.knowledge.parts import Knowledge
from lexygen.evaluation.benchmark import with_gold
from lexygen.grammar import LANGUAGES, Grammar
from lexygen.grammar.composition.word_index import WordIndex
from lexygen.grammar.dialogue.reader import Reader
from lexygen.grammar.language.concepts import INDIVIDUALS
from lexygen.grammar.language.entry import Form, Frame
from lexygen.grammar.language.inflection import inflector
from lexygen.grammar.language.pack import pack
from lexygen.grammar.language.vocabulary import vocabulary
from lexygen.grammar.meaning.paths import Step
from lexygen.grammar.meaning.trees import find
from lexygen.grammar.ranking.features import terms_of
from lexygen.kg.embedder import Embedder
from lexygen.kg.pairs.question_files import rows_of
from lexygen.kg.pairs.question_record import Record

from ..sets import Run
from .cases import Case, Collector, RememberingGraph

# Of the questions that have a right reading, these shares are asked again with no answer.
_WITH_A_TERM_HIDDEN, _WITH_ANOTHER_WORD = 0.12, 0.08
# And this share with a typing slip, which benchmarks have few of.
_WITH_A_SLIP = 0.1
MADE = MADE_UNANSWERABLE, MISTYPED, SYNTHETIC = "made-unanswerable", "mistyped", "synthetic"


class _Forgetful(Grammar):
    """Has no word for the `hidden` properties, so that only their neighbours are left."""

    hidden: frozenset[str] = frozenset()

    def _words(self, language: str) -> WordIndex:
        if language not in self._indexes:
            words = super()._words(language)
            kept = (
                entry
                for entry in words.entries
                if self.hidden.isdisjoint(step.property for step in entry.sense.relation.steps)
            )
            self._indexes[language] = WordIndex(words.pack, kept)
        return self._indexes[language]


def collect(
    run: Run, questions: list[Record], embedder: Embedder, *, spoil: bool, synthetic: int = 0
) -> list[Case]:
    """`spoil` adds unanswerable questions, and `synthetic` some that the grammar words itself."""
    with Knowledge(run.settings()) as knowledge:
        questions = with_gold(questions, knowledge.graph.query).questions
        graph = RememberingGraph(knowledge.graph)
        parts = (graph, knowledge.view, knowledge.names, knowledge.entries, (), embedder)
        grammar, collector = Grammar(*parts), Collector(run.name, knowledge, graph)
        cases, answered = [], []
        for case, reader in collector.cases(grammar, questions):
            cases.append(case)
            if spoil and not case.question.conversation and any(case.right):
                answered.append((case.question, _content_words(reader, case.right.index(True))))
        random, forgetful = Random(run.name), _Forgetful(*parts)
        spoiled = [(question, words) for question, words in answered if words]
        random.shuffle(spoiled)
        hiding = spoiled[: round(_WITH_A_TERM_HIDDEN * len(spoiled))]
        forgetful.hidden = frozenset(random.choice(words)[2] for _, words in hiding)
        asked = [replace(question, tags=(MADE_UNANSWERABLE,)) for question, _ in hiding]
        cases += (case for case, _ in collector.cases(forgetful, asked))
        swapping = spoiled[len(hiding) :][: round(_WITH_ANOTHER_WORD * len(spoiled))]
        asked = [_with_another_word(*one, grammar, random) for one in swapping]
        plain = [case.question for case in cases[: len(questions)] if case.right[:1] == [True]]
        plain = [question for question in plain if spoil and not question.conversation]
        mistyped = random.sample(plain, round(_WITH_A_SLIP * len(plain)))
        asked += (_with_a_slip(question, random) for question in mistyped)
        asked += _synthetic(grammar, graph, synthetic)
        return cases + [case for case, _ in collector.cases(grammar, asked)]


def _content_words(reader: Reader, position: int) -> list[tuple[str, str, str]]:
    """The reading's nouns and verbs that stand for one of its properties, each with that one."""
    option = reader.options[position]
    used = {step.property for step in find(option.candidate.table.meaning, Step)}
    return [
        (option.parse.scan.sentence.words(leaf.start, leaf.end), leaf.category, min(terms))
        for leaf in option.candidate.item.leaves
        if leaf.category in ("noun", "verb") and (terms := terms_of(leaf) & used)
    ]


def _with_another_word(
    question: Record, words: list[tuple[str, str, str]], grammar: Grammar, random: Random
) -> Record:
    """In place of a verb, or else in place of a noun or as an adjective beside it."""
    language = question.language or LANGUAGES[0]
    typed, category, _ = random.choice([w for w in words if w[1] == "verb"] or words)
    category = random.choice([category, "adjective"]) if category == "noun" else category
    known = {entry.word.lemma for entry in grammar.entries(language)}
    others = [form for lemma, form in _general_words(language, category) if lemma not in known]
    new = random.choice(others)
    if category == "adjective":
        new = f"{new} {typed}" if pack(language).naming["head_last"] else f"{typed} {new}"
    text = question.question.replace(typed, new, 1)
    return replace(question, question=text, answer=None, tags=(MADE_UNANSWERABLE,))


def _with_a_slip(question: Record, random: Random) -> Record:
    """Doubles, drops or swaps a letter, in a name if there is one."""
    text = question.question
    words = re.findall(r"(?<= )[A-Z][a-z]{4,}", text) or re.findall(r"[a-z]{6,}", text)
    word = random.choice(words or [text])
    at = random.randrange(2, max(3, len(word) - 2))
    slip = random.choice([word[at] * 2 + word[at + 1], word[at + 1], word[at + 1] + word[at]])
    mistyped = text.replace(word, word[:at] + slip + word[at + 2 :], 1)
    return replace(question, question=mistyped, tags=(MISTYPED,))


@cache
def _general_words(language: str, category: str) -> list[tuple[str, str]]:
    field, frame, form = {
        "noun": ("nouns", Frame.NOUN_PP, Form.SINGULAR),
        "verb": ("verbs", Frame.TRANSITIVE, Form.PRESENT),
        "adjective": ("more", Frame.GRADABLE, Form.POSITIVE),
    }[category]
    return [
        (expression.word.lemma, spelled)
        for concept in vocabulary(language).values()
        if not concept.id.startswith((*INDIVIDUALS, "unit_"))
        for expression in getattr(concept, field)[:1]
        for spelled in inflector(language).forms(expression.word, frame).get(form, ())[:1]
    ]


def _synthetic(grammar: Grammar, graph: RememberingGraph, count: int) -> Iterator[Record]:
    """These cover the constructions that no benchmark asks for."""
    for number, pair in enumerate(grammar.synthetic_pairs(count, LANGUAGES) if count else ()):
        answer = rows_of(graph.query(pair.sparql).json)
        yield Record(str(number), pair.question, pair.language, None, True, answer, (SYNTHETIC,))
