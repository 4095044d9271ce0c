"""An entry or a label as a noun, in the spelling that a reader expects."""

from collections.abc import Sequence
from dataclasses import replace

from ...kg.rdf.local_names import readable_name
from ..composition.world import World
from ..language.concepts import concept_index
from ..language.entry import Entry, Form, Frame, Sense, Word
from ..language.inflection import inflector
from ..language.pack import pack
from .phrasebook import Noun, Phrasebook, verbatim
from .term_translation import translated


class Nouns:
    def __init__(self, world: World, book: Phrasebook) -> None:
        self._world, self._book = world, book

    def of_entry(self, entry: Entry, synonyms: Sequence[Entry], quoted: bool = True) -> Noun:
        """`synonyms` are all the entries with the same sense, the surest first."""
        book, word = self._book, entry.word
        if not entry.source:
            own = min(synonyms, key=lambda other: other.doubt - (other.language != book.language))
            is_listed = concept_index(book.language).has_lemma(word.lemma)
            is_own = entry.language == book.language and entry.doubt < 0.1
            may_translate = own.language != book.language and not (is_listed or is_own)
            name, is_class = self._as_labelled(own), entry.frame is Frame.CLASS_NOUN
            if may_translate and (noun := translated(book, name, own.language, is_class)):
                return noun
            word = self._spelling(entry, synonyms)
        if book.classified("uncountable", word.lemma):
            singular, plural, gender = book.rewritten("uncountable", word.lemma).split("/")
            return Noun(singular, plural, gender)
        is_foreign_phrase = entry.language != book.language and " " in word.lemma
        if is_foreign_phrase and entry.frame is Frame.NOUN_PP and quoted:
            text = book.fill("phrase.quoted", text=verbatim(word.lemma))
            return Noun(text, text, book.default_gender, declines=False)
        noun = self._inflected(word, entry.language)
        return self._in_plural(noun) if self._is_named_in_plural(entry) else noun

    def _is_named_in_plural(self, entry: Entry) -> bool:
        """A book's "pages" are a number, and no page."""
        schema, relation = self._world.schema, entry.sense.relation
        if entry.source or entry.frame is not Frame.NOUN_PP or not relation.is_step:
            return False
        forms = inflector(entry.language).forms(entry.word, Frame.CLASS_NOUN)
        name = readable_name(relation.first.property).lower()
        is_plural = name != entry.word.lemma and name in forms.get(Form.PLURAL, ())
        return is_plural and bool(schema.range(relation) & schema.numbers)

    @staticmethod
    def _in_plural(noun: Noun) -> Noun:
        return replace(noun, singular=noun.plural, is_plural=True)

    def of_label(self, iri: str, quoted: bool) -> Noun:
        text = verbatim(self._world.names.labels([iri], self._book.language)[iri])
        if pack(self._book.language).capitalises_nouns and text.isalpha() and text.islower():
            text = text.title()
        if quoted:
            text = self._book.fill("phrase.quoted", text=text)
        return Noun(text, text, self._book.default_gender, declines=False)

    def _inflected(self, word: Word, source: str) -> Noun:
        language = self._book.language
        forms = inflector(source).forms(word, Frame.CLASS_NOUN)
        texts = [word.lemma, forms.get(Form.PLURAL, (word.lemma,))[0]]
        last = word.lemma.rpartition(" ")[2]
        # A name such as "award received" has no plural.
        if " " in word.lemma and pack(source).naming["head_last"] and _is_participle(last, source):
            texts[1] = texts[0]
        if pack(language).capitalises_nouns:
            texts = [text.title() if text.islower() else text for text in texts]
        gender = inflector(language).gender(word) or self._book.default_gender
        if source != language:
            return Noun(verbatim(texts[0]), verbatim(texts[1]), gender, declines=False)
        singular, plural = (" ".join(map(verbatim, text.split())) for text in texts)
        if self._book.classified("plural_only", word.lemma):
            return Noun(singular, singular, gender, is_plural=True)
        return Noun(singular, plural, gender)

    def _spelling(self, entry: Entry, synonyms: Sequence[Entry]) -> Word:
        """Names of terms are read in lower case and with no gender; a twin may know better."""
        lemma = entry.word.lemma
        words = [other.word for other in synonyms if other.language == entry.language]
        twins = (word for word in words if word.lemma.lower() == lemma.lower())
        labelled = replace(entry.word, lemma=self._as_labelled(entry))
        word = next((w for w in twins if w.gender or not w.lemma.islower()), labelled)
        return self._seamed(word, {other.lemma for other in words})

    def _as_labelled(self, entry: Entry) -> str:
        """With the capitals that the term's label gives to an acronym or a proper name."""
        description = self._world.schema.profile.descriptions.get(_term(entry.sense))
        labels = description.labels if description else ()
        spelled = {word.lower(): word for label in labels for word in label.value.split()}
        words, index = entry.word.lemma.split(), concept_index(entry.language)

        # Induction takes a compound apart, and the label has it whole.
        if pack(entry.language).compound_links and (whole := spelled.get("".join(words))):
            return whole

        def cased(word: str) -> str:
            found = spelled.get(word, word)
            is_acronym = found.isupper() and 1 < len(found) < 5
            return found if is_acronym or (len(words) > 1 and not index.evoked(word)) else word

        return " ".join(map(cased, words))

    def _seamed(self, word: Word, synonyms: set[str]) -> Word:
        """Induction makes a compound with each link, as in Geburt(s)ort; the pack knows which."""
        lemma, links = word.lemma, [k for k in pack(self._book.language).compound_links if k]
        for cut in range(3, len(lemma) - 1) if links else ():
            if sum(lemma[:cut] + link + lemma[cut:] in synonyms for link in links) > 1:
                return replace(word, lemma=self._book.rewritten("seam", lemma[:cut]) + lemma[cut:])
        return word


def _is_participle(word: str, language: str) -> bool:
    return inflector(language).is_participle(word) and not concept_index(language).has_lemma(word)


def _term(sense: Sense) -> str:
    steps = (step.property for step in sense.relation.steps)
    return next(steps, None) or next(iter(sense.start_classes), "")
