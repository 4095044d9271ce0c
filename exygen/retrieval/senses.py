"""Choosing, among the meanings of a word, those that fit the words beside it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...kg.rdf.terms import RDFS
from ...kg.support.folding import fold
from ..grounding.catalogue import Catalogue
from ..grounding.operator_words import Cue, cues
from ..grounding.question import Found, Mention, Question


@dataclass(frozen=True)
class _Phrase:
    start: int
    end: int
    meanings: list[Mention]
    classes: set[str]

    def distance(self, other: "_Phrase") -> int:
        return max(other.start - self.end, self.start - other.end)


def with_fitting_first(question: Question, catalogue: Catalogue) -> Question:
    """In "the smallest town" the measure is one that towns have."""
    question = replace(question, mentions=[*question.mentions, *_typed_names(question, catalogue)])
    text, phrases = f" {fold(question.text)} ", []
    for words, group in question.alternatives("class", "property", "entity", "value").items():
        start = text.find(f" {fold(words)} ")
        classes = {name for mention in group for name in _classes(mention, catalogue)}
        phrases.append(_Phrase(start, start + len(fold(words)), group, classes))
    phrases.sort(key=lambda phrase: phrase.start)
    ranked: list[Mention] = []
    idle: set[str] = set()
    for at, phrase in enumerate(phrases):
        beside = [*phrases[at + 1 : at + 2], *phrases[max(at - 1, 0) : at]]
        beside.sort(key=phrase.distance)
        if _is_idle(phrase, beside, question.language, catalogue):
            idle.add(phrase.meanings[0].words)
        fits = {it: _fit(it, phrase.meanings[0], beside, catalogue) for it in phrase.meanings}
        ranked += sorted(fits, key=lambda it: -fits[it])
    mentions = dict.fromkeys([*ranked, *question.mentions])
    return replace(question, mentions=[it for it in mentions if it.words not in idle])


def _is_idle(phrase: _Phrase, beside: list[_Phrase], language: str, catalogue: Catalogue) -> bool:
    """The first word of "largest population" or "named Emma" stands for no property of its own."""
    first = phrase.meanings[0]
    adjoining = [other.meanings[0] for other in beside if phrase.distance(other) <= 1]
    if first.term.value == RDFS + "label":
        return any(it.kind == "entity" for it in adjoining)
    if any(_repeats(phrase, it, catalogue) for it in adjoining):
        return True
    ranks = [cues(first.words, language).get(cue) for cue in (Cue.GREATEST, Cue.LEAST)]
    return fold(first.words) in ranks and any(
        catalogue.is_numeric(it.term.value) for it in adjoining
    )


def _repeats(phrase: _Phrase, noun: Mention, catalogue: Catalogue) -> bool:
    """In "sedan vehicles" the second word only names the broader class."""
    described = catalogue.profile.descriptions.get(noun.term.value)
    parents = described.parents if described and noun.kind == "class" else []
    return any(it.kind == "class" and it.term.value in parents for it in phrase.meanings)


def _typed_names(question: Question, catalogue: Catalogue) -> Iterator[Mention]:
    """Whatever else has that name, "Avon river" may be the river that is called "Avon"."""
    nouns = [mention for mention in question.mentions if mention.kind == "class"]
    names = [mention for mention in question.mentions if mention.kind == "entity"]
    for words in question.alternatives("entity"):
        for name in names:
            kinds = catalogue.classes_of(name.term.value)
            parts = (f"{name.words} {noun.words}" for noun in nouns if noun.term.value in kinds)
            if any(sorted(fold(it).split()) == sorted(fold(words).split()) for it in parts):
                yield Found(words, name.term, "entity")


def _fit(mention: Mention, first: Mention, beside: list[_Phrase], catalogue: Catalogue) -> int:
    """`beside` has the nearer phrase first. A word stays a name, or a term, if it was one."""
    iri, names = mention.term.value, ("entity", "value")
    if (mention.kind in names) != (first.kind in names) or _only_scope(mention, catalogue):
        return -1
    if mention.kind == "class":
        return 1
    meets = [not it.classes.isdisjoint(_classes(mention, catalogue)) for it in beside]
    if mention.kind in names:
        return any(meets)
    # A measure belongs to one of the two; a relation joins both.
    if catalogue.is_numeric(iri):
        return sum(meets[:1]) if meets else 1
    return (sum(meets) if first.kind == "property" else any(meets)) if meets else 1


def _only_scope(mention: Mention, catalogue: Catalogue) -> bool:
    partition = catalogue.profile.properties.get(mention.term.value)
    ends = partition.object_classes if partition else [mention.term.value]
    return bool(ends) and all(map(catalogue.is_scope_class, ends))


def _classes(mention: Mention, catalogue: Catalogue) -> set[str]:
    """Those of an entity, or those at either end of a property."""
    iri = mention.property or mention.term.value
    if mention.kind in ("class", "entity"):
        return {iri} if mention.kind == "class" else set(catalogue.classes_of(iri))
    return {
        end
        for name, partition in catalogue.profile.classes.items()
        if iri in partition.properties
        for end in (name, *partition.properties[iri].object_classes)
    }
