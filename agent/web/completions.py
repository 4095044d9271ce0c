"""Type-ahead for the message box."""

import threading
from contextlib import suppress
from weakref import WeakKeyDictionary

from ...grammar.language.detection import likely_languages
from ...kg.errors import LexygenError
from ...kg.sparql.guard import looks_like_sparql
from ..chat import Chat
from ..knowledge.parts import Knowledge
from .cards import Cards

_SHOWN = 7
_STARTERS = 16
_LONGEST = 200
_LANGUAGES_TRIED = 2


class Completions:
    def __init__(self, chat: Chat, cards: Cards) -> None:
        self._chat = chat
        self._cards = cards
        self._starters: WeakKeyDictionary[Knowledge, dict[str, list[str]]] = WeakKeyDictionary()

    def offer(self, text: str, last_language: str) -> list[dict[str, str | None]]:
        """In the language being typed, which the first letters may not tell yet."""
        if len(text) > _LONGEST or looks_like_sparql(text):
            return []
        chat = self._chat
        chat.teaching.catch_up()
        fixed = chat.settings.lang
        likely = [fixed] if fixed else likely_languages(text, last_language)
        for language in likely[:_LANGUAGES_TRIED]:
            known, names = self._known(language), self._cards.term_names(language)
            if found := chat.knowledge.grammar.completions(text, language, known, _SHOWN):
                return [
                    {
                        "text": each.text,
                        "words": each.words,
                        "kind": each.kind,
                        "about": _unless_said(each.term and names.term(each.term), each.words),
                    }
                    for each in found
                ]
        return []

    def _known(self, language: str) -> list[str]:
        """The questions of pairs, then starters. Those take seconds to find, so no key waits."""
        knowledge = self._chat.knowledge
        starters = self._starters.setdefault(knowledge, {})

        def find_starters() -> None:
            with suppress(LexygenError):
                starters[language] = knowledge.grammar.suggestions(language, _STARTERS)

        if language not in starters:
            starters[language] = []
            threading.Thread(target=find_starters, daemon=True).start()
        pairs = (pair for pair in knowledge.examples.pairs if pair.language in (language, None))
        return [pair.question for pair in pairs if not pair.synthetic] + starters[language]


def _unless_said(about: str | None, words: str) -> str | None:
    """A word needs no note that repeats it."""
    return None if not about or about.casefold()[:-1] in words.casefold() else about
