"""Every reading of every word of a sentence: the leaves that the chart is built on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from ...kg.support.folding import fold
from ..composition.composer import Composer
from ..composition.degrees import sense_condition
from ..composition.phrases import Lexeme, Phrase, Usage
from ..costs import feature
from ..language.concepts import concept_index
from ..language.dictionary import is_real_word
from ..language.entry import Frame
from ..language.inflection import inflector
from ..language.tokens import SYMBOLS, Token, quotations, tokenize
from ..meaning.nodes import IsA, OneOf, Things
from ..understanding import Guess
from .alternatives import either_value
from .chart import Leaf
from .compounds import Compounds
from .definites import definite_nouns
from .entities import EntityFinder
from .implied import implied_leaves
from .marked_words import echoes, glosses, the_whole, unquoted_texts, with_misleading_prepositions
from .name_checks import Sentence
from .name_lists import with_name_lists
from .periods import duration_leaves, period_leaves, relative_periods
from .quantities import quantity_leaves
from .renaming import renamed_leaves
from .shared_heads import completed_terms
from .skipping import points_back, skippable
from .units import amounts_asked, unit_leaves

_MAX_WORDS = 7
# Function words that are also ordinary words, and so may be part of a term's name.
_OPEN_CLASSES = {
    *("greatest_base", "common", "word", "year_word", "results", "top", "function", "average"),
    *("month", "decade", "century", "scope", "count_noun", "contains", "latest", "sort"),
    *("greatest", "times", "ordinal", "number_of", "number_word", "people", "breakdown"),
    *("period_word", "periodic", "operation_noun", "share_word", "time_span", "passed", "change"),
    *("accounts_for", "levels", "era", "own", "bare_count", "bundle", "aged", "outside"),
    *(
        "measure_word",
        "amount_of",
        "whole",
        "make_up",
        "half_of",
        "known",
        "mutual",
        "random",
        "tag",
        "ranking",
        "place_in_order",
        "roughly",
        "past",
    ),
}
_ALSO_OPEN = (
    "whole",
    "measure_word",
    "bare_count",
    "known",
    "mutual",
    "random",
    "place_in_order",
    "ranking",
    "tag",
)
_QUOTABLE = ("name", "quoted", "class", "number", "year", "date")


@dataclass
class Scan:
    sentence: Sentence
    leaves: list[Leaf]
    skips: list[Leaf]
    # The positions of tokens that nothing explains.
    unknown: list[int]


@dataclass(frozen=True, slots=True, eq=False)
class WordLeaf(Leaf):
    usages: tuple[Usage, ...] = ()

    @property
    def is_sure(self) -> bool:
        return bool(self.usages) and self.usages[0].is_sure


class Scanner:
    def __init__(self, composer: Composer, text: str) -> None:
        self._composer, self._text = composer, text
        self._words, self._pack = composer.words, composer.words.pack
        compounds = Compounds(self._words, composer.world.names)
        self._tokens = [part for token in tokenize(text) for part in compounds.split(token)]

    def scan(self) -> Scan:
        tokens = self._tokens
        function = self._unshadowed(list(self._function_words()))
        functional = _covered([k for k in function if k.category not in _OPEN_CLASSES], len(tokens))
        content = [*self._content_words(functional), *quantity_leaves(tokens, self._pack)]
        content += [*period_leaves(tokens, self._pack), *self._cut_short()]
        content += [*relative_periods(function, content, date.today())]
        particles = list(self._split_verbs(content))
        quoted = [Leaf(q.first, q.last, "quoted", q.text) for q in quotations(self._text, tokens)]
        words = [leaf for leaf in content if leaf.category != "name"]
        known = _covered(_meant(function) + words + particles, len(tokens))
        sentence = Sentence(
            self._text, tokens, functional, known, {(q.start, q.end) for q in quoted}
        )
        names = EntityFinder(self._composer.world, self._pack, sentence).leaves()
        leaves = [
            *function,
            *content,
            *quoted,
            *names,
            *self._pronouns(function),
            *unit_leaves(sentence, self._pack),
            *implied_leaves(self._composer, sentence),
        ]
        leaves += [*renamed_leaves(self._composer, sentence, leaves)]
        leaves += [*duration_leaves(leaves), *self._possessors(leaves), *amounts_asked(leaves)]
        leaves += either_value(leaves)
        leaves = _respecting_quotes(leaves, quoted)
        explained = _covered([leaf for leaf in leaves + particles if not leaf.guess], len(tokens))
        for position in (i for i, flag in enumerate(explained) if not flag):
            leaves += self._mended(position)
        unknown = [
            i
            for i, flag in enumerate(_covered(_meant(leaves) + particles, len(tokens)))
            if not flag
        ]
        leaves += self._guessed_verbs(unknown)
        leaves += [*unquoted_texts(sentence, leaves), *echoes(leaves)]
        leaves = with_name_lists(with_misleading_prepositions(leaves, self._pack))
        leaves += definite_nouns(leaves, len(tokens)) if self._composer.last else []
        terms = {(k.start, k.end) for k in leaves if isinstance(k, WordLeaf) and k.is_sure}
        skips = skippable(tokens, leaves, terms, self._pack, follows=bool(self._composer.last))
        asides = [*glosses(sentence, leaves), *the_whole(sentence, leaves)]
        return Scan(sentence, leaves, [*skips, *particles, *asides], unknown)

    def _spans(self) -> Iterator[tuple[int, int, list[str]]]:
        keys = [token.key for token in self._tokens]
        for start in range(len(keys)):
            for end in range(start + 1, min(len(keys), start + _MAX_WORDS) + 1):
                if not keys[end - 1]:
                    break
                yield start, end, keys[start:end]

    def _function_words(self) -> Iterator[Leaf]:
        for position, token in enumerate(self._tokens):
            if token.text in SYMBOLS:
                yield Leaf(position, position + 1, *SYMBOLS[token.text])
        for start, end, keys in self._spans():
            key = " ".join(keys)
            # "US" and "IT" are not "us" and "it".
            if len(key) in (2, 3) and self._tokens[start].text.isupper() and self._is_code(start):
                continue
            for category, value in self._pack.function_words.get(key, ()):
                if not category.endswith("_ending"):
                    yield Leaf(start, end, category, value)
            if key in self._words.prepositions and self._pack.value(key, "prep") is None:
                yield Leaf(start, end, "prep", key)

    def _is_code(self, position: int) -> bool:
        key = self._tokens[position].key
        categories = {category for category, _ in self._pack.function_words.get(key, ())}
        return not self._text.isupper() and bool(
            categories & {"we", "anaphor", "those", "be", "clitic"}
        )

    def _unshadowed(self, leaves: list[Leaf]) -> list[Leaf]:
        """ "At least" holds no superlative, and "over" before a number is no mere preposition."""
        fixed = [k for k in leaves if k.category == "comparator" and k.end - k.start > 1]
        numbers = {at for at, token in enumerate(self._tokens) if token.text[0].isdigit()}
        bounding = [k for k in leaves if k.category == "comparator" and k.end in numbers]
        dating = [k for k in leaves if k.category == "time_comparator" and self._dates(k.end)]

        relatives = {k.end for k in leaves if k.category in ("relative", "wh")}
        possessive = {k.start for k in leaves if k.category == "possessive"} - relatives
        opening = {k.end for k in leaves if k.category == "and" and not k.start}
        asking = {k.start for k in leaves if k.category == "wh" and k.start in opening}

        def shadowed(leaf: Leaf) -> bool:
            # In "And who ...?", no relative clause begins.
            if leaf.category == "relative":
                return leaf.start in asking
            # After "who is", the "'s" of "Ann's manager" is no second "is".
            if leaf.category == "be" and leaf.start in possessive:
                return any(k.category == "be" and k.end < leaf.start for k in leaves)
            if leaf.category in ("most", "greatest"):
                return any(
                    leaf.end == k.end if k.start < leaf.start else self._counts_from(leaf, k)
                    for k in fixed
                )
            return leaf.category == "prep" and any(
                k.start == leaf.start and k.value in "<>" for k in dating + bounding
            )

        return [leaf for leaf in leaves if not shadowed(leaf)]

    def _dates(self, position: int) -> bool:
        """Whether a time follows, as in "1990", "May", "the year 1990" or "the season 1990"."""
        following = self._tokens[position : position + 3]
        tokens = [token for token in following if self._pack.value(token.key, "article") is None]
        if tokens and self._pack.value(tokens[0].key, "month"):
            return True
        return any(token.text[:4].isdigit() for token in tokens[:2])

    def _counts_from(self, most: Leaf, comparator: Leaf) -> bool:
        """In "più di un", the first word is no superlative."""
        following = self._tokens[comparator.end : comparator.end + 1]
        cardinal = any(self._pack.value(token.key, "cardinal") for token in following)
        return most.start == comparator.start and cardinal

    def _singular(self, position: int) -> str:
        token = self._tokens[position]
        return fold(
            next(
                iter(inflector(self._pack.language).lemmas(token.text.lower(), Frame.NOUN_PP)),
                token.key,
            )
        )

    def _content_words(self, functional: list[bool]) -> Iterator[Leaf]:
        singulars = [self._singular(position) for position in range(len(self._tokens))]
        for start, end, keys in self._spans():
            if end - start == 1 and self._counts_times(start):
                continue
            spellings = {" ".join(keys)}
            if not functional[start] and not functional[end - 1] and len(keys) > 1:
                spellings |= {self._pack.plain(keys), "".join(keys)}
                if self._words.forms.keys().isdisjoint(spellings):
                    spellings.add(" ".join(singulars[start:end]))
            for key in sorted(spellings):
                if key in self._words and self._pack.value(key, "no") is None:
                    # "Number of rooms" counts, unless the graph has that very name.
                    pair = " ".join(token.key for token in self._tokens[start : start + 2])
                    counts = self._pack.value(pair, "number_of") is not None
                    yield from self._word_leaves(
                        start, end, key, feature("word.number_of_as_term", counts)
                    )

    def _cut_short(self) -> Iterator[Leaf]:
        for start, end, key in sorted({*completed_terms(self._text, self._tokens, self._pack)}):
            if key in self._words:
                leaves = self._word_leaves(start, end, key, feature("word.shared_head"))
                yield from (leaf for leaf in leaves if leaf.category in ("class", "noun"))

    def _counts_times(self, position: int) -> bool:
        """In "ten times", no property called time is meant."""
        if not position or self._pack.value(self._tokens[position].key, "times") is None:
            return False
        before = self._tokens[position - 1]
        return before.text.isdigit() or bool(self._pack.value(before.key, "cardinal"))

    def _word_leaves(
        self, start: int, end: int, key: str, cost: float = 0.0, guess: Guess | None = None
    ) -> Iterator[Leaf]:
        for category, lexeme in self._words.lookup(key):
            if category in ("class", "name"):
                for usage in lexeme.usages:
                    phrase = self._nominal(category, usage, lexeme)
                    if phrase := phrase and self._composer.gendered(phrase, lexeme):
                        yield WordLeaf(
                            start, end, category, phrase, cost + usage.cost, guess, (usage,)
                        )
            else:
                if (
                    category == "noun"
                    and end - start > 1
                    and self._is_superlative(self._tokens[start:end])
                ):
                    lexeme = replace(lexeme, superlative=True)
                yield WordLeaf(start, end, category, lexeme, cost, guess, lexeme.usages)
                if lexeme.vague and category == "verb":
                    yield Leaf(start, end, "light", None, cost)

    def _is_superlative(self, tokens: list[Token]) -> bool:
        return any(c == "superlative" for t in tokens for c, _ in self._words.lookup(t.key))

    def _nominal(self, category: str, usage: Usage, lexeme: Lexeme) -> Phrase | None:
        world, sense = self._composer.world, usage.entry.sense
        if category == "name":
            return (
                replace(world.phrase(Things((OneOf((sense.value,)),))), named=True)
                if sense.value
                else None
            )
        conditions = [sense_condition(sense)]
        if sense.relation and sense.start_classes:
            conditions.append(IsA(sense.start_classes))
        if not sense.relation and not world.schema.members_of_any(sense.start_classes):
            return None
        things = Things(tuple(conditions))
        return Phrase(things, world.sorts(things), plural=lexeme.plural)

    def _split_verbs(self, content: list[Leaf]) -> Iterator[Leaf]:
        """Adds verbs whose particle stands apart, and yields the particles, to be passed over."""
        keys = [token.key for token in self._tokens]
        for start, key in enumerate(keys):
            for rest, whole in sorted(self._words.split_verbs.get(key, ())):
                size = rest.count(" ") + 1
                for position in range(start + 2, len(keys) - size + 1):
                    if " ".join(keys[position : position + size]) == rest:
                        content += self._word_leaves(
                            start, start + 1, whole, feature("word.split_verb")
                        )
                        yield Leaf(
                            position, position + size, "particle", None, feature("word.split_verb")
                        )

    def _pronouns(self, function: list[Leaf]) -> Iterator[Leaf]:
        anaphors = [leaf for leaf in function if leaf.category == "anaphor"]
        kinds = self._composer.world.kinds
        wanted = {"person": kinds.possible_agents, "place": kinds.places}
        for phrase, cost in self._composer.antecedents() if anaphors else ():
            for leaf in anaphors:
                if phrase.sorts & wanted.get(leaf.value, -1):
                    value = replace(phrase, wildcard="there") if leaf.value == "place" else phrase
                    # "Each of them" sooner asks for a figure for each, if it can.
                    doubt = (
                        feature("pronoun.each")
                        if leaf.value == "each"
                        else feature("pronoun.plain")
                    )
                    yield Leaf(leaf.start, leaf.end, "pronoun", value, cost + doubt)

    def _possessors(self, leaves: list[Leaf]) -> Iterator[Leaf]:
        for word in (k for k in leaves if k.category == "their" and points_back(k, leaves)):
            # As a pronoun, "her" has been narrowed to persons already.
            known = [k for k in leaves if k.category == "pronoun" and k.start == word.start]
            for phrase, cost in [(k.value, k.cost) for k in known] or self._composer.antecedents():
                yield Leaf(word.start, word.end, "possessor", phrase, cost)

    def _mended(self, position: int) -> Iterator[Leaf]:
        token = self._tokens[position]
        if not token.key.isalpha():
            return
        # A capital marks a name, which is not to be mended into some verb.
        if position and token.capitalised and not self._pack.capitalises_nouns:
            return
        corrections = self._words.corrections(token.key)
        if corrections and is_real_word(token.text, self._pack.language):
            return
        for key in corrections:
            guess = Guess("typo", token.text, key)
            yield from self._word_leaves(position, position + 1, key, feature("word.typo"), guess)
            for category, value in self._pack.function_words.get(key, ()):
                # "Shared" is another word than "share", and no slip.
                if not (category in _OPEN_CLASSES and token.key.startswith(key)):
                    yield Leaf(position, position + 1, category, value, feature("word.typo"), guess)

    def _guessed_verbs(self, unknown: list[int]) -> Iterator[Leaf]:
        index = concept_index(self._pack.language)
        for position in unknown:
            token = self._tokens[position]
            evoked = index.evoked(token.text)
            fields = {e.field for e in evoked}
            is_verb = (
                bool(fields & {"verbs", "agent_verbs"})
                if evoked
                else token.text.endswith(self._pack.verb_endings)
            )
            if fields & {"adjectives", "more", "less"} or self._stands_as_adjective(position):
                continue
            if is_verb and token.text.isalpha() and not token.capitalised and len(token.key) > 2:
                yield Leaf(
                    position, position + 1, "verb", Lexeme(token.text, finite=True, vague="unknown")
                )

    def _stands_as_adjective(self, position: int) -> bool:
        """After "the", "has", "in" or "are", and with no preposition to follow."""
        before, after = (
            {
                c
                for t in self._tokens[i : i + 1]
                for c, _ in self._pack.function_words.get(t.key, ())
            }
            for i in (position - 1, position + 1)
        )
        return (
            bool(before & {"article", "have", "prep", "be", "how_many"})
            and "relative" not in before
            and ("prep" not in after or "be" not in before)
        )


def _respecting_quotes(leaves: list[Leaf], quoted: list[Leaf]) -> list[Leaf]:
    """A quoted name is that name, though it spells "as" or holds a number."""
    names = {(k.start, k.end) for k in leaves if k.category == "name" and not k.guess}
    whole = [(k.start, k.end) for k in quoted if (k.start, k.end) in names]
    return [
        leaf
        for leaf in leaves
        if ((leaf.start, leaf.end) in whole and leaf.category in _QUOTABLE)
        or not any(leaf.start < end and start < leaf.end for start, end in whole)
    ]


def _meant(leaves: list[Leaf]) -> list[Leaf]:
    """An ordinary noun may still mean a term, though some template has a use for it."""
    return [leaf for leaf in leaves if leaf.category not in _ALSO_OPEN]


def _covered(leaves: list[Leaf], length: int) -> list[bool]:
    covered = [False] * length
    for leaf in leaves:
        covered[leaf.start : leaf.end] = [True] * (leaf.end - leaf.start)
    return covered
