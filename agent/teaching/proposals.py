"""Anyone proposes a pair or a word; it takes effect when a steward approves it."""

import threading
from typing import TextIO

from ...kg.errors import LexygenError
from ...kg.pairs.loading import Pair, write_pairs
from ...kg.sparql.guard import admit, looks_like_sparql
from ...kg.support.folding import fold
from ..config import limits
from ..config.settings import LANGUAGES
from ..knowledge.parts import Knowledge
from ..knowledge.term_search import TermChoice, find_terms, kind_of
from ..storage.database import Storage
from ..storage.lessons import Lesson, Lessons
from ..turn_record import Turn
from ..users import LOCAL_USER, User
from .taught_words import entries_of


class NotAllowedError(LexygenError):
    """Only a steward may do this."""


class Teaching:
    def __init__(self, knowledge: Knowledge, storage: Storage) -> None:
        self._knowledge = knowledge
        self._lessons = Lessons(storage, knowledge.settings.key)
        self._lock = threading.Lock()
        self._revision: str | None = None
        self._pairs: list[Pair] = []

    def propose_pair(self, turn: Turn, user: User = LOCAL_USER, question: str = "") -> Lesson:
        """The turn's query, under `question` or else under the turn's stand-alone question."""
        if turn.sparql is None:
            raise LexygenError("This turn ran no query, so there is nothing to learn from it.")
        question = question or turn.details.stand_alone or ""
        if not fold(question) or looks_like_sparql(question):
            raise LexygenError("Give the whole question that this query answers.")
        admit(turn.sparql, self._knowledge.settings.service_hosts)
        question = _one_line(question, "question", limits.QUESTION_LENGTH)
        return self._added(Lesson("pair", question, turn.sparql, turn.language, user.name))

    def propose_word(self, word: str, language: str, iri: str, user: User = LOCAL_USER) -> Lesson:
        if language not in LANGUAGES:
            raise LexygenError(f"The language must be one of {', '.join(LANGUAGES)}.")
        if not fold(word):
            raise LexygenError("A word needs a letter or a digit.")
        word = _one_line(word, "word", limits.WORD_LENGTH)
        if kind_of(self._knowledge, iri) is None:
            raise LexygenError(f"{iri} is no class, property or entity of this graph.")
        lesson = Lesson("word", word, iri, language, user.name)
        # A word that gives no entry must fail now, and not every turn after its approval.
        entries_of(self._knowledge, lesson)
        return self._added(lesson)

    def terms(self, text: str, language: str, limit: int = 8) -> list[TermChoice]:
        """What a word could be tied to."""
        return find_terms(self._knowledge, text[: limits.QUESTION_LENGTH], language, limit)

    def lessons(self, user: User = LOCAL_USER) -> list[Lesson]:
        """A proposal is seen by its owner and by stewards alone."""
        return [
            lesson
            for lesson in self._lessons.all()
            if user.steward or lesson.approved_by or lesson.owner == user.name
        ]

    def approve(self, id: str, user: User = LOCAL_USER) -> Lesson:
        if not user.steward:
            raise NotAllowedError("Only a steward can approve what is taught.")
        self._lessons.approve(self._found(id, user).id, user.name)
        self.catch_up()
        return self._found(id, user)

    def remove(self, id: str, user: User = LOCAL_USER) -> Lesson:
        """Undo a lesson, or reject or withdraw a proposal."""
        lesson = self._found(id, user)
        if lesson.approved_by and not user.steward:
            raise NotAllowedError("Only a steward can undo what was approved.")
        self._lessons.remove(id)
        self.catch_up()
        return lesson

    def export_pairs(self, stream: TextIO) -> None:
        """As a file for --examples."""
        write_pairs(map(_pair, self._approved("pair")), stream)

    def export_words(self, stream: TextIO) -> None:
        """As a file for --lexicon."""
        from ...grammar.lexicon.sheet import sheet_rows
        from ...kg.support.spreadsheets import write_table

        self.catch_up()
        knowledge = self._knowledge
        write_table(sheet_rows(knowledge.taught_entries, knowledge.profile.prefixes), stream)

    def catch_up(self) -> None:
        """Take up what this process or another has approved or undone since the last call."""
        if self._lessons.revision() == self._revision:
            return
        with self._lock:
            if (revision := self._lessons.revision()) == self._revision:
                return
            knowledge, words = self._knowledge, self._approved("word")
            knowledge.teach_words(
                [entry for word in words for entry in entries_of(knowledge, word)]
            )
            self._teach_pairs([_pair(lesson) for lesson in self._approved("pair")])
            self._revision = revision

    def _teach_pairs(self, pairs: list[Pair]) -> None:
        examples = self._knowledge.examples
        if pairs[: len(self._pairs)] == self._pairs:
            new = pairs[len(self._pairs) :]
        else:
            for pair in self._pairs:
                examples.remove(pair.question)
            # A taught pair may have hidden one of the files' pairs.
            left = {pair.question for pair in examples.pairs}
            new = [pair for pair in self._knowledge.pairs if pair.question not in left] + pairs
        for pair in new:
            examples.add(pair)
        self._pairs = pairs

    def _approved(self, kind: str) -> list[Lesson]:
        return [each for each in self._lessons.all() if each.kind == kind and each.approved_by]

    def _added(self, lesson: Lesson) -> Lesson:
        return self._found(self._lessons.add(lesson), User(lesson.owner))

    def _found(self, id: str, user: User) -> Lesson:
        for lesson in self.lessons(user):
            if lesson.id == id:
                return lesson
        raise LexygenError(f"There is no lesson {id} for this graph.")


def _pair(lesson: Lesson) -> Pair:
    return Pair(lesson.text, lesson.target, lesson.language)


def _one_line(text: str, name: str, limit: int) -> str:
    text = " ".join("".join(char if char.isprintable() else " " for char in text).split())
    if len(text) > limit:
        raise LexygenError(f"The {name} has {len(text):,} characters; the limit is {limit:,}.")
    return text
