"""An entry for a word that someone tied to a term of the graph, or to a path."""

from typing import Literal

from ...kg.profile.partitions import Profile
from ...kg.rdf.terms import Iri
from ..language.concepts import concept_index
from ..language.entry import Entry, Form, Frame, Sense, Word
from ..language.inflection import Inflector, inflector
from ..language.pack import pack
from ..meaning.formulas import formula_of
from ..meaning.paths import NO_PATH, Path, inverse
from ..schema.values import ValueKind, value_type
from .words import checked, plain_prepositions, without_article

# A verb's subject is where the path starts, and a reverse verb's is where it ends. "more" and
# "less" are adjectives for a high and for a low value.
WordKind = Literal["class", "adjective", "name", "noun", "verb", "reverse_verb", "more", "less"]
# A class's or an entity's IRI, a path, or the things that a condition describes.
Target = str | Path | Sense

_VERB_ROLES = {"verbs", "agent_verbs"}
_TIMES = (ValueKind.DATE, ValueKind.YEAR)
_ORDERED = (*_TIMES, ValueKind.NUMBER, ValueKind.DURATION)


def taught_entry(
    word: str,
    language: str,
    target: Target,
    profile: Profile,
    source: str = "taught",
    kind: WordKind | None = None,
) -> Entry:
    """Of the likeliest kind, unless one is given. LexygenError if `word` is no word."""
    rules, text = inflector(language), checked(word.replace("|", " "))
    kind = kind or word_kinds(word, language, target, profile)[0]
    if isinstance(target, Sense):
        if kind == "adjective":
            return Entry(language, Frame.ADJECTIVE, Word(text), target, source)
        return Entry(language, Frame.CLASS_NOUN, _noun(text, (), rules), target, source)
    if isinstance(target, str) and kind == "class":
        sense = Sense(NO_PATH, (target,))
        return Entry(language, Frame.CLASS_NOUN, _noun(text, (), rules), sense, source)
    if isinstance(target, str) and kind == "name":
        return Entry(language, Frame.NAME, Word(text), Sense(value=Iri(target)), source)
    path = Path.along(target) if isinstance(target, str) else target
    start, prepositions = _without_preposition(text, rules)
    if kind == "noun":
        return Entry(
            language, Frame.NOUN_PP, _noun(start, prepositions, rules), Sense(path), source
        )
    if kind in ("more", "less"):
        # A word that ends like a comparative may be none, so a known lemma alone replaces it.
        lemmas = filter(concept_index(language).has_lemma, rules.lemmas(text, Frame.GRADABLE))
        sense = Sense(path, covariant=kind == "more")
        return Entry(language, Frame.GRADABLE, Word(next(lemmas, text)), sense, source)
    # "painted by" starts at what is painted, and so does the property that it was tied to.
    if prepositions == (rules.agent,):
        prepositions, kind = (), "reverse_verb"
    elif not prepositions and kind == "verb" and is_time(path, profile):
        prepositions = (pack(language).locative,)
    frame = Frame.INTRANSITIVE_PP if prepositions else Frame.TRANSITIVE
    sense = Sense(path if kind == "verb" else inverse(path))
    return Entry(language, frame, _verb(start, frame, prepositions, rules), sense, source)


def word_kinds(word: str, language: str, target: Target, profile: Profile) -> list[WordKind]:
    """What the word could be, by its spelling and by what it leads to. The likeliest first."""
    if isinstance(target, Sense):
        roles = _roles(word, language)
        is_adjective = roles & {"adjectives", "more", "less"} and "nouns" not in roles
        return ["adjective", "class"] if is_adjective else ["class", "adjective"]
    if isinstance(target, str) and target not in profile.properties:
        is_class = target in profile.classes or any(
            target in about.parents for about in profile.descriptions.values()
        )
        return ["class" if is_class else "name"]
    rules, path = inflector(language), Path.along(target) if isinstance(target, str) else target
    text, prepositions = _without_preposition(checked(word.replace("|", " ")), rules)
    if prepositions:
        is_noun = prepositions == (rules.genitive,) and not rules.looks_like_verb(text)
        if prepositions == (rules.agent,) and not is_noun:
            return ["reverse_verb", "noun"]
        return ["noun", "verb"] if is_noun else ["verb", "reverse_verb", "noun"]
    value = _value_kind(path, profile)
    roles = _roles(text, language)
    verbs: list[WordKind] = ["verb"] if value else ["verb", "reverse_verb"]
    if "agent_verbs" in roles and "verbs" not in roles:
        verbs.reverse()
    is_light = not set(pack(language).light_verbs).isdisjoint(rules.lemmas(text, Frame.TRANSITIVE))
    is_known = (is_light or roles & _VERB_ROLES) and "nouns" not in roles
    is_verb = rules.looks_like_verb(text) or is_known
    kinds: list[WordKind] = [*verbs, "noun"] if is_verb else ["noun", *verbs]
    if value not in _ORDERED or (is_known and value in _TIMES and not roles & {"more", "less"}):
        return kinds
    degrees: list[WordKind] = ["less", "more"] if "less" in roles else ["more", "less"]
    # Nothing is done to a number, so a participle describes the thing that has it.
    describes = roles & {"more", "less", "adjectives"} or (
        value not in _TIMES and rules.is_participle(text) and rules.looks_like_verb(text)
    )
    return [*degrees, *kinds] if describes and "nouns" not in roles else [*kinds, *degrees]


def is_only_a_noun(word: str, language: str) -> bool:
    """As far as the general vocabulary knows the word, or the last word of a compound."""
    roles = _roles(word, language) or _roles(word.split()[-1], language)
    return "nouns" in roles and roles <= {"nouns", "owners"}


def _roles(text: str, language: str) -> set[str]:
    return {evoked.field for evoked in concept_index(language).evoked(text)}


def is_time(path: Path, profile: Profile) -> bool:
    return _value_kind(path, profile) in _TIMES


def _value_kind(path: Path, profile: Profile) -> ValueKind | None:
    """None if the path ends at a node."""
    if formula_of(path.last.property):
        return ValueKind.NUMBER
    used = profile.properties.get(path.last.property)
    if path.last.inverse or not used or not used.datatypes:
        return None
    return value_type(profile, path.last.property).kind


def _without_preposition(text: str, rules: Inflector) -> tuple[str, tuple[str, ...]]:
    start, _, last = text.rpartition(" ")
    prepositions = plain_prepositions([last], rules)
    return (start, prepositions) if start and prepositions[0] in rules.links else (text, ())


def _noun(text: str, prepositions: tuple[str, ...], rules: Inflector) -> Word:
    text, gender = without_article(text, rules)
    lemma = rules.lemmas(text, Frame.NOUN_PP)[0]
    return Word(
        lemma, gender, prepositions, _as_typed(text, Word(lemma, gender), Frame.NOUN_PP, rules)
    )


def _verb(text: str, frame: Frame, prepositions: tuple[str, ...], rules: Inflector) -> Word:
    text = " ".join(rules.without_marker(text.split()))
    lemma = rules.lemmas(text, frame)[0]
    return Word(lemma, None, prepositions, _as_typed(text, Word(lemma), frame, rules))


def _as_typed(
    text: str, word: Word, frame: Frame, rules: Inflector
) -> tuple[tuple[Form, str], ...]:
    """Whatever the guessed lemma, the word must work as it was taught."""
    if any(text in texts for texts in rules.forms(word, frame).values()):
        return ()
    return ((Form.PLURAL if frame is Frame.NOUN_PP else Form.PARTICIPLE, text),)
