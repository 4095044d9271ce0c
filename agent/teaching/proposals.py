"""Anyone proposes a pair or a word; it takes effect when a steward approves it."""

import threading
from dataclasses import replace
from typing import TextIO

from ...exygen.reuse.words import keys_of
from ...grammar.language.detection import likely_languages
from ...grammar.lexicon.notation import write_target
from ...grammar.lexicon.taught import WordKind, word_kinds
from ...kg.errors import LexygenError
from ...kg.pairs.loading import Pair, write_pairs
from ...kg.sparql.guard import admit, looks_like_sparql
from ...kg.sparql.prefixes import declare_prefixes, shorten
from ...kg.support.folding import fold
from ..config import limits
from ..config.settings import LANGUAGES
from ..knowledge.parts import Knowledge
from ..knowledge.term_search import TermChoice, find_terms, kind_of
from ..storage.database import Storage
from ..storage.lessons import Lesson, Lessons
from ..turn_record import Turn
from ..users import LOCAL_USER, User
from .taught_words import entries_of, read_target, target_of

_TERMS_SEEN = 200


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
        question = question or turn.details.picked_for or turn.details.stand_alone or ""
        return self.propose_query(question, turn.sparql, turn.language, user)

    def propose_query(
        self, question: str, sparql: str, language: str = "en", user: User = LOCAL_USER
    ) -> Lesson:
        """`language` serves only if the question's words show none."""
        if not fold(question) or looks_like_sparql(question):
            raise LexygenError("Give the whole question that this query answers.")
        question = _one_line(question, "question", limits.QUESTION_LENGTH)
        sparql = declare_prefixes(sparql, self._knowledge.profile.prefixes)
        admit(sparql, self._knowledge.settings.service_hosts)
        language = likely_languages(question, language)[0]
        return self._added(Lesson("pair", question, sparql, language, user.name))

    def propose_word(
        self,
        word: str,
        language: str,
        target: str,
        user: User = LOCAL_USER,
        *,
        kind: WordKind | None = None,
        thing: str | None = None,
    ) -> Lesson:
        """`target` is a term's IRI, or a path as a lexicon writes it. `thing` has it."""
        lesson = self.draft_word(word, language, target, kind=kind, thing=thing)
        return self._added(replace(lesson, owner=user.name))

    def draft_word(
        self,
        word: str,
        language: str,
        target: str,
        *,
        kind: WordKind | None = None,
        thing: str | None = None,
    ) -> Lesson:
        """The lesson that `propose_word` would store."""
        knowledge = self._knowledge
        if language not in LANGUAGES:
            raise LexygenError(f"The language must be one of {', '.join(LANGUAGES)}.")
        if not fold(word):
            raise LexygenError("A word needs a letter or a digit.")
        word = _one_line(word, "word", limits.WORD_LENGTH)
        target = _one_line(target, "term or path", limits.QUESTION_LENGTH)
        found = read_target(knowledge, target)
        if kind and kind not in (kinds := word_kinds(word, language, found, knowledge.view)):
            raise LexygenError(f"For this term, the kind of word is one of {', '.join(kinds)}.")
        if not isinstance(found, str) and not kind_of(knowledge, target):
            # Prefixes and bare names may come to mean something else.
            target = write_target(found, {})
        thing = thing if thing and kind_of(knowledge, thing) == "entity" else None
        details = {name: value for name, value in (("word_kind", kind), ("thing", thing)) if value}
        lesson = Lesson("word", word, target, language, "", details=details)
        # A word that gives no entry must fail now, and not every turn after its approval.
        entries_of(knowledge, lesson)
        return lesson

    def short_target(self, lesson: Lesson) -> str:
        """A word's term or path, with the graph's prefixes."""
        prefixes = self._knowledge.view.prefixes
        is_path = lesson.target.startswith(("<", "^", "(", "["))
        found = target_of(self._knowledge, lesson.target) if is_path else lesson.target
        if found and not isinstance(found, str):
            return write_target(found, prefixes)
        return shorten(found, prefixes) if isinstance(found, str) else lesson.target

    def terms(
        self, text: str, language: str, limit: int = 8, kind: str | None = None
    ) -> list[TermChoice]:
        """What a word could be tied to."""
        text = text[: limits.QUESTION_LENGTH]
        found = find_terms(self._knowledge, text, language, _TERMS_SEEN if kind else limit)
        return [term for term in found if kind in (None, term.kind)][:limit]

    def lesson(self, id: str, user: User = LOCAL_USER, *, removed: bool = False) -> Lesson:
        for lesson in self.lessons(user, removed=removed):
            if lesson.id == id:
                return lesson
        raise LexygenError(f"There is no {'removed ' * removed}lesson {id} for this graph.")

    def lessons(self, user: User = LOCAL_USER, *, removed: bool = False) -> list[Lesson]:
        """A proposal, or a lesson that was removed, is seen by its owner and by stewards alone."""
        return [
            lesson
            for lesson in self._lessons.all()
            if bool(lesson.removed) == removed
            and (user.steward or lesson.owner == user.name or (lesson.approved_by and not removed))
        ]

    def overridden(self) -> set[str]:
        """The ids of the approved pairs whose question a later one answers."""
        pairs = self._approved("pair")
        latest = {keys_of(lesson.text): lesson.id for lesson in pairs}
        return {lesson.id for lesson in pairs} - set(latest.values())

    def vouched_since(self, question: str, time: str) -> bool:
        """Whether a pair with this question was approved after `time`."""
        since = (each for each in self._approved("pair") if (each.approved or "") > time)
        return any(keys_of(lesson.text) == keys_of(question) for lesson in since)

    def approve(self, id: str, user: User = LOCAL_USER) -> Lesson:
        if not user.steward:
            raise NotAllowedError("Only a steward can approve what is taught.")
        self._lessons.approve(self.lesson(id, user).id, user.name)
        self.catch_up()
        return self.lesson(id, user)

    def remove(self, id: str, user: User = LOCAL_USER) -> Lesson:
        """Undo a lesson, or reject or withdraw a proposal."""
        lesson = self.lesson(id, user)
        if lesson.approved_by and not user.steward:
            raise NotAllowedError("Only a steward can undo what was approved.")
        self._lessons.remove(id)
        self.catch_up()
        return lesson

    def restore(self, id: str, user: User = LOCAL_USER) -> Lesson:
        """Bring back what `remove` took, as it stood."""
        lesson = self.lesson(id, user, removed=True)
        if not lesson.approved_by:
            self._lessons.propose_again(id)
        elif user.steward:
            self._lessons.approve(id, user.name)
        else:
            raise NotAllowedError("Only a steward can restore what was approved.")
        self.catch_up()
        return self.lesson(id, user)

    def export_pairs(self, stream: TextIO) -> None:
        """As a file for --examples."""
        write_pairs(map(_pair, self._approved("pair")), stream)

    def export_words(self, stream: TextIO) -> None:
        """As a file for --lexicon."""
        from ...grammar.lexicon.sheet import sheet_rows
        from ...kg.support.spreadsheets import write_table

        self.catch_up()
        knowledge = self._knowledge
        write_table(sheet_rows(knowledge.taught_entries, knowledge.view.prefixes), stream)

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
        return [each for each in self.lessons() if each.kind == kind and each.approved_by]

    def _added(self, lesson: Lesson) -> Lesson:
        id, owner = self._lessons.add(lesson), User(lesson.owner)
        removed = {each.id for each in self.lessons(owner, removed=True)}
        # Neither has any effect now, so either is a new proposal.
        if id in removed | self.overridden():
            self._lessons.propose_again(id)
        return self.lesson(id, owner)


def _pair(lesson: Lesson) -> Pair:
    return Pair(lesson.text, lesson.target, lesson.language)


def _one_line(text: str, name: str, limit: int) -> str:
    text = " ".join("".join(char if char.isprintable() else " " for char in text).split())
    if len(text) > limit:
        raise LexygenError(f"The {name} has {len(text):,} characters; the limit is {limit:,}.")
    return text
