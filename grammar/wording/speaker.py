"""One graph's meanings and terms in one language."""

from collections.abc import Iterable

from ..composition.world import World
from ..language.entry import Entry
from ..meaning.questions import Meaning
from .descriptions import Describer
from .phrasebook import Nominal, phrasebook
from .questions import Questions
from .word_choice import WordChoice


class Speaker:
    def __init__(self, world: World, language: str, entries: Iterable[Entry]) -> None:
        self._schema, self._book = world.schema, phrasebook(language)
        self._words = WordChoice(world, self._book, entries)
        self._questions = Questions(Describer(world, self._book, self._words))

    def question(self, meaning: Meaning) -> str:
        return self._questions.ask(meaning)

    def term_name(self, iri: str) -> str:
        is_property = iri in self._schema.profile.properties
        noun = None if is_property else self._words.class_noun((iri,))
        noun = noun or self._words.noun_or_label(iri, self._schema.anything, quoted=False)
        return self._book.finished(self._book.say(Nominal(noun)))
