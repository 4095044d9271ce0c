"""Every reading of every word of a sentence: the leaves that the chart is built on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...kg.folding import fold
from ..composition.composer import Composer
from ..composition.degrees import sense_condition
from ..composition.phrases import Lexeme, Phrase, Usage
from ..induction.concepts import concept_index, is_kind
from ..inflection import inflector
from ..lexicon.entry import Frame
from ..meaning import IsA, OneOf, Things
from ..understanding import Guess
from .chart import Leaf
from .entities import EntityFinder, Sentence
from .periods import duration_leaves, period_leaves
from .quantities import quantity_leaves
from .tokens import SYMBOLS, Token, quotations, tokenize

_MAX_WORDS = 7
# Function words that are also ordinary words, and so may be part of a term's name.
_OPEN_CLASSES = {
    *("greatest_base", "common", "word", "year_word", "results", "top", "function", "average"),
    *(
        "month",
        "decade",
        "century",
        "scope",
        "count_noun",
        "contains",
        "latest",
        "sort",
        "greatest",
        "times",
        "ordinal",
        "number_of",
    ),
}
_TYPO_COST = 0.7
# A sentence that opens with one of these wants a yes or a no, so it cannot be passed over there.
_OPENERS = ("be", "do", "have", "exists")
_OPENER_COST = 2.0
_POINTING_COST = 0.9
# For passing over a word that is also a term of the graph, such as "name" or "list".
_MEANINGFUL_COST = 1.2
_NEVER_TERMS = ("scope", "other", "request", "filler", "word", "title", "light")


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


class Scanner:
    def __init__(self, composer: Composer, text: str) -> None:
        self._composer, self._text = composer, text
        self._words, self._pack = composer.words, composer.words.pack
        self._tokens = [part for token in tokenize(text) for part in self._split(token)]

    def scan(self) -> Scan:
        tokens = self._tokens
        function = self._unshadowed(list(self._function_words()))
        functional = _covered([k for k in function if k.category not in _OPEN_CLASSES], len(tokens))
        content = [*self._content_words(functional), *quantity_leaves(tokens, self._pack)]
        content += period_leaves(tokens, self._pack)
        particles = list(self._split_verbs(content))
        quoted = [Leaf(q.first, q.last, "quoted", q.text) for q in quotations(self._text, tokens)]
        words = [leaf for leaf in content if leaf.category != "name"]
        known = _covered(function + words + particles, len(tokens))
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
            *self._units(known),
        ]
        leaves += list(duration_leaves(leaves))
        explained = _covered([leaf for leaf in leaves + particles if not leaf.guess], len(tokens))
        for position in (i for i, flag in enumerate(explained) if not flag):
            leaves += self._mended(position)
        unknown = [
            i for i, flag in enumerate(_covered(leaves + particles, len(tokens))) if not flag
        ]
        leaves += self._guessed_verbs(unknown)
        return Scan(sentence, leaves, [*self._skips(leaves), *particles], unknown)

    def _split(self, token: Token) -> list[Token]:
        """A compound that no entry lists, as its known parts."""
        if not self._pack.compound_links or len(token.key) < 7 or self._is_word(token.key):
            return [token]
        if self._composer.world.names.exact([token.key]) or concept_index(
            self._pack.language
        ).evoked(token.text):
            return [token]
        cuts = self._cuts(token.text, 3)
        if not cuts:
            return [token]
        parts = [(token.text[a:b], token.start + a, token.start + b) for a, b in cuts]
        return [
            Token(text, self._whole_word(text) or fold(text), start, end)
            for text, start, end in parts
        ]

    def _is_word(self, key: str) -> bool:
        return key in self._words or key in self._pack.function_words

    def _whole_word(self, stem: str) -> str | None:
        """A compound drops an ending of its first part: "höchst" in "höchstgelegen"."""
        keys = (fold(stem + ending) for ending in self._pack.compound_links)
        return next((key for key in keys if self._is_word(key)), None)

    def _is_part(self, text: str) -> bool:
        key = fold(text)
        return len(key) > 3 and (
            self._whole_word(text) is not None
            or concept_index(self._pack.language).has_lemma(text)
            or bool(self._composer.world.names.exact([key]))
        )

    def _cuts(self, text: str, depth: int) -> list[tuple[int, int]]:
        """The longest known head first, so "Buch|preisträger" comes before "Buchpreis|träger"."""
        for cut in range(3, len(text) - 2):
            head = fold(text[cut:])
            known = head in self._words or (head in self._pack.function_words and len(head) > 5)
            if not known and not (depth < 3 and self._is_part(text[cut:])):
                continue
            for link in self._pack.compound_links:
                first = text[:cut].removesuffix(link)
                if text[:cut].endswith(link):
                    if self._is_part(first):
                        return [(0, len(first)), (cut, len(text))]
                    if depth > 1 and (earlier := self._cuts(first, depth - 1)):
                        return [*earlier, (cut, len(text))]
        return []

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
        """ "At least" holds no superlative, and "after" before a year is no mere preposition."""
        fixed = [k for k in leaves if k.category == "comparator" and k.end - k.start > 1]
        dating = [
            k
            for k in leaves
            if k.category == "time_comparator"
            and self._tokens[k.end : k.end + 1]
            and self._tokens[k.end].text[:4].isdigit()
        ]

        def shadowed(leaf: Leaf) -> bool:
            if leaf.category in ("most", "greatest"):
                return any(k.start < leaf.start and leaf.end == k.end for k in fixed)
            return leaf.category == "prep" and any(
                k.start == leaf.start and k.value in "<>" for k in dating
            )

        return [leaf for leaf in leaves if not shadowed(leaf)]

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
            spellings = {" ".join(keys)}
            if not functional[start] and not functional[end - 1] and len(keys) > 1:
                spellings |= {self._pack.plain(keys), "".join(keys)}
                if spellings.isdisjoint(self._words.forms):
                    spellings.add(" ".join(singulars[start:end]))
            for key in sorted(spellings):
                if key in self._words and self._pack.value(key, "no") is None:
                    # "Number of rooms" counts, unless the graph has that very name.
                    pair = " ".join(token.key for token in self._tokens[start : start + 2])
                    counts = self._pack.value(pair, "number_of") is not None
                    yield from self._word_leaves(start, end, key, 0.7 * counts)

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
                        content += self._word_leaves(start, start + 1, whole, 0.05)
                        yield Leaf(position, position + size, "particle", None, 0.05)

    def _pronouns(self, function: list[Leaf]) -> Iterator[Leaf]:
        anaphors = [leaf for leaf in function if leaf.category == "anaphor"]
        kinds = self._composer.world.kinds
        wanted = {"person": kinds.possible_agents, "place": kinds.places}
        for phrase, cost in self._composer.antecedents() if anaphors else ():
            for leaf in anaphors:
                if phrase.sorts & wanted.get(leaf.value, -1):
                    value = replace(phrase, wildcard="there") if leaf.value == "place" else phrase
                    yield Leaf(leaf.start, leaf.end, "pronoun", value, cost + 0.05)

    def _units(self, known: list[bool]) -> Iterator[Leaf]:
        """A unit after a number, or after "in"."""
        index = concept_index(self._pack.language)
        for start, end, keys in self._spans():
            before = self._tokens[start - 1] if start else None
            if before is None or len(keys) > 3:
                continue
            counted = before.text[0].isdigit() or self._pack.value(before.key, "magnitude")
            introduced = self._pack.value(before.key, "prep") == self._pack.locative
            asked = self._pack.value(before.key, "how_many") is not None or (
                start > 1
                and self._pack.value(f"{self._tokens[start - 2].key} {before.key}", "how_many")
                is not None
            )
            counted = counted or asked or self._pack.value(before.key, "cardinal")
            introduced |= (
                start > 1
                and self._pack.value(before.key, "of") is not None
                and bool(self._pack.value(self._tokens[start - 2].key, "magnitude"))
            )
            if counted or (introduced and not all(known[start:end])):
                words = self._text[self._tokens[start].start : self._tokens[end - 1].end]
                for evoked in index.evoked(words) or index.evoked(" ".join(keys)):
                    if is_kind(evoked.concept, "unit"):
                        yield Leaf(start - (not counted), end, "unit", evoked.concept)

    def _mended(self, position: int) -> Iterator[Leaf]:
        token = self._tokens[position]
        if concept_index(self._pack.language).evoked(token.text) or not token.key.isalpha():
            return
        for key in self._words.corrections(token.key):
            guess = Guess("typo", token.text, key)
            yield from self._word_leaves(position, position + 1, key, _TYPO_COST, guess)
            for category, value in self._pack.function_words.get(key, ()):
                yield Leaf(position, position + 1, category, value, _TYPO_COST, guess)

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

    @staticmethod
    def _opens_question(leaves: list[Leaf], leaf: Leaf) -> bool:
        """An opening "who" is no relative pronoun, and "in which" asks for the noun that follows."""
        if leaf.category not in ("relative", "which") or leaf.start > 1:
            return False
        if leaf.start:
            return any(k.end == 1 and k.category == "prep" for k in leaves)
        return any(k.start == 0 and k.category == "wh" and k.value != "what" for k in leaves)

    def _closes_request(self, leaves: list[Leaf], leaf: Leaf) -> bool:
        last = all(token.text == "," for token in self._tokens[leaf.end : leaf.end + 1])
        return last and any(k.category == "request" and k.start < 3 for k in leaves)

    def _is_demonstrative(self, leaf: Leaf) -> bool:
        before = self._tokens[leaf.start - 1].key if leaf.start else ""
        return (
            leaf.category == "those"
            and self._pack.value(self._tokens[leaf.start].key, "article") is None
            and any(self._pack.value(before, c) is not None for c in ("be", "prep", "do"))
        )

    @staticmethod
    def _opens(leaves: list[Leaf], position: int) -> bool:
        return any(leaf.start == position and leaf.category in _OPENERS for leaf in leaves)

    def _skips(self, leaves: list[Leaf]) -> Iterator[Leaf]:
        costs = self._pack.skip_costs
        opening = 0
        asking = {leaf.start for leaf in leaves if leaf.category == "wh"}
        pointing = {
            (k.start, k.end)
            for k in leaves
            if k.category in ("also", "only") and self._composer.last
        }
        pointing |= {(k.start, k.end) for k in leaves if k.category == "per" and k.start > 2} - {
            (k.start, k.end) for k in leaves if k.category == "prep"
        }
        pointing |= {(k.start, k.end) for k in leaves if self._is_demonstrative(k)}
        meaningful = {
            (k.start, k.end)
            for k in leaves
            if isinstance(k, WordLeaf) and k.usages and k.usages[0].cost < 0.3
        }
        for leaf in sorted(leaves, key=lambda leaf: leaf.start):
            if leaf.category in costs:
                opens = leaf.start <= opening and any(
                    (k.start, k.end) == (leaf.start, leaf.end) and k.category in _OPENERS
                    for k in leaves
                )
                # "Of what?" and "... die of?" ask about the preposition's object.
                if leaf.category == "prep" and (
                    leaf.end == len(self._tokens) or leaf.end in asking
                ):
                    continue
                # "List them out": the particle of the opening verb closes the sentence.
                if leaf.category == "request_particle" and not self._closes_request(leaves, leaf):
                    continue
                opens |= self._opens_question(leaves, leaf)
                cost = _OPENER_COST if opens else costs[leaf.category]
                # After a question, "also" and "that" point back at it.
                cost += _POINTING_COST * ((leaf.start, leaf.end) in pointing)
                if leaf.category in _NEVER_TERMS and (leaf.start, leaf.end) in meaningful:
                    cost += _MEANINGFUL_COST * (leaf.start > opening or leaf.category != "request")
                yield replace(leaf, cost=leaf.cost + cost)
            if (
                leaf.start == opening
                and leaf.category in ("comma", "filler")
                and not self._opens(leaves, opening)
            ):
                opening = leaf.end


def _covered(leaves: list[Leaf], length: int) -> list[bool]:
    covered = [False] * length
    for leaf in leaves:
        covered[leaf.start : leaf.end] = [True] * (leaf.end - leaf.start)
    return covered
