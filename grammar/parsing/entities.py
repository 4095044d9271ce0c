"""The entities and values that spans of a sentence may name."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ...kg.names.matches import Match, MatchKind
from ...kg.support.folding import fold
from ..composition.world import World
from ..costs import feature
from ..language.concepts import concept_index
from ..language.entry import Frame
from ..language.inflection import inflector
from ..language.pack import LANGUAGES, Pack
from ..meaning.paths import Path
from .chart import Leaf
from .name_checks import NameChecks, Sentence, Span
from .name_leaves import NameLeaves
from .name_translation import content_words, in_english, individuals, translations

_MAX_NAME_WORDS = 16
# These prune the names of a sprawling graph: any, and those spelled with ordinary words alone.
_BEAM, _BEAM_OF_ORDINARY = 1.45, 1.05


class EntityFinder:
    def __init__(self, world: World, own: Pack, sentence: Sentence) -> None:
        self._world, self._pack, self._sentence = world, own, sentence
        self._checks = NameChecks(world, own, sentence)
        self._leaves = NameLeaves(world, own, sentence)
        self._found: dict[Span, list[tuple[Match, float]]] = defaultdict(list)

    def leaves(self) -> list[Leaf]:
        self._whole_names()
        if self._pack.language != LANGUAGES[0]:
            self._word_for_word()
        for span in [span for span in self._found if span[1] - span[0] == 1]:
            self._sharing_the_word(span)
        for span in self._unexplained():
            self._parts_and_typos(span)
            if span[1] - span[0] == 1 and not self._found.get(span):
                self._mistyped_translation(span)
        leaves = [k for span, found in self._found.items() for k in self._leaves.of(span, found)]
        return self._likely(leaves) if self._world.schema.is_sprawling else leaves

    def _likely(self, leaves: list[Leaf]) -> list[Leaf]:
        """In an encyclopedia nearly any word is some song's name, so a name must look like one."""
        sentence, tokens = self._sentence, self._sentence.tokens
        cased = any(token.capitalised for token in tokens[1:])
        scored = []
        for leaf in leaves:
            plain = [cased and tokens[i].text.islower() for i in (leaf.start, leaf.end - 1)]
            ordinary = all(sentence.known[leaf.start : leaf.end])
            if not (all(plain) and leaf.guess) and not (ordinary and leaf.cost > _BEAM_OF_ORDINARY):
                doubt = feature(
                    "name.opens_with_plain_word",
                    plain[0] and sentence.known[leaf.start] and not ordinary,
                )
                doubt += feature("name.value_if_sprawling", leaf.value.links is None)
                doubt += feature("name.guess_from_plain_words", ordinary and bool(leaf.guess))
                scored.append(replace(leaf, cost=leaf.cost + doubt))
        return [
            leaf
            for leaf in scored
            if leaf.cost < _BEAM and not any(_outshines(other, leaf) for other in scored)
        ]

    def _whole_names(self) -> None:
        wanted: dict[str, list[tuple[Span, float]]] = defaultdict(list)
        for span, cost in self._spans():
            for key, extra in self._spellings(*span):
                wanted[key].append((span, cost + extra))
        for key, matches in self._world.names.exact(list(wanted)).items():
            for span, cost in wanted[key]:
                self._found[span] += [
                    (
                        match,
                        cost
                        + self._checks.case_cost(span, match)
                        + self._checks.doubt(span, match),
                    )
                    for match in matches
                    if not self._checks.is_false_friend(span, match)
                ]

    def _sharing_the_word(self, span: Span) -> None:
        """ "Pound" translates to the code GBP, but is also in the names of many other pounds."""
        found, typed = self._found[span], self._sentence.words(*span)
        is_code = [
            m.property and m.name.isupper() and fold(m.name) != fold(typed) for m, _ in found
        ]
        if not found or not all(is_code):
            return
        english = in_english(typed, self._pack.language) or typed
        named = [m for m in self._world.names.partial(english.split()[0]) if not m.property]
        if len(named) > 1:
            codes = [(m, cost + feature("name.code_of_shared_word")) for m, cost in found]
            self._found[span] = [*codes, *((match, 0.0) for match in named)]

    def _word_for_word(self) -> None:
        """Names whose ordinary words were translated: "lago de Como" for "Lake Como"."""
        sentence = self._sentence
        content = [
            i for i, token in enumerate(sentence.tokens) if token.key and not sentence.functional[i]
        ]
        english = {i: in_english(sentence.tokens[i].text, self._pack.language) for i in content}
        for size in (2, 3):
            for run in (content[n : n + size] for n in range(len(content) - size + 1)):
                span, kept = (run[0], run[-1] + 1), [i for i in run if not english[i]]
                is_name = any(sentence.tokens[i].capitalised or not sentence.known[i] for i in kept)
                if (
                    is_name
                    and len(kept) < size
                    and span not in self._found
                    and span[1] - span[0] < 7
                ):
                    words = {english[i] or sentence.tokens[i].key for i in run}
                    for match in self._world.names.partial(" ".join(sorted(words)), 5):
                        if content_words(match.name) == words:
                            self._found[span].append((match, 0.0))

    def _spans(self) -> Iterator[tuple[Span, float]]:
        sentence, tokens = self._sentence, self._sentence.tokens
        for start, first in enumerate(tokens):
            for end in range(start + 1, min(len(tokens), start + _MAX_NAME_WORDS) + 1):
                if not first.key or not tokens[end - 1].key:
                    continue
                marked = any(t.capitalised for t in tokens[max(start, 1) : end]) or (
                    first.text.isupper() and len(first.text) > 1
                )
                if (start, end) in sentence.quoted or not all(sentence.known[start:end]):
                    yield (start, end), 0.0
                elif not all(sentence.functional[start:end]):
                    plain = not marked or self._pack.capitalises_nouns
                    yield (
                        (start, end),
                        (feature("name.known_words") + feature("name.known_words_unmarked", plain))
                        / (end - start),
                    )
                elif marked:
                    letter = feature("name.letter", len(sentence.words(start, end)) == 1)
                    yield (start, end), feature("name.function_words") + letter

    def _spellings(self, start: int, end: int) -> Iterator[tuple[str, float]]:
        sentence, language = self._sentence, self._pack.language
        key = sentence.key(start, end)
        # As typed, since an endpoint's live look-up needs the real spelling.
        yield sentence.words(start, end), 0.0
        if (
            end - start > 4
            or (sentence.functional[start] and end - start > 1)
            or (sentence.functional[end - 1] and not sentence.tokens[start].text.isupper())
        ):
            return
        for ending in self._pack.name_endings:
            if key.endswith(ending) and len(key) > len(ending) + 3:
                yield key.removesuffix(ending), feature("name.with_ending")
        typed = sentence.words(start, end)
        for lemma in inflector(language).lemmas(typed.lower(), Frame.CLASS_NOUN)[:1]:
            if fold(lemma) != key and len(lemma) > 2:
                yield fold(lemma), feature("name.inflected")
        if end - start > 1 and all(len(token.key) == 1 for token in sentence.tokens[start:end]):
            typed = key.replace(" ", "")
            yield typed, 0.0
        for evoked in concept_index(language).evoked(typed):
            if evoked.field in ("nouns", "owners", "adjectives") and not evoked.weak:
                yield from (
                    (name, cost)
                    for name, cost in translations(
                        evoked.concept, language, self._world.kinds.language
                    )
                    if name != key
                )

    def _unexplained(self) -> Iterator[Span]:
        """Runs of words that may be part of a name, or a mistyped one."""
        sentence, tokens = self._sentence, self._sentence.tokens
        start = 0
        while start < len(tokens):
            end = start
            while end < len(tokens) and not sentence.known[end]:
                end += 1
            if end > start and end - start <= 8:
                yield from self._pieces(start, end)
            start = end + 1
        yield from (span for span in sentence.quoted if span not in self._found)

    def _pieces(self, start: int, end: int) -> Iterator[Span]:
        tokens = self._sentence.tokens
        wider = [(start, end), (start - 1, end), (start, end + 1)]
        for first, last in wider:
            if first >= 0 and last <= len(tokens) and not self._is_labelled((first, last)):
                edge = () if (first, last) == (start, end) else (first if first < start else end,)
                if not any(self._sentence.functional[i] for i in edge):
                    yield first, last
        # "Stephen Hawking" is not some Stephen and some Hawking, but "hawking books" has two parts.
        for cut in range(start + 1, end):
            if (
                not (tokens[cut - 1].capitalised and tokens[cut].capitalised)
                or self._pack.capitalises_nouns
            ):
                yield from (s for s in ((start, cut), (cut, end)) if not self._is_labelled(s))

    def _is_labelled(self, span: Span) -> bool:
        """Whether the words are a whole name, so that no longer name need be sought for them."""

        def is_whole(match: Match) -> bool:
            if match.property:
                return not self._world.schema.values_of(match.property) & self._world.kinds.names
            return match.kind is MatchKind.LABEL and (
                match.prominence > 3 or span[1] - span[0] > 1 or bool(match.classes)
            )

        return any(cost < 0.3 and is_whole(match) for match, cost in self._found.get(span, ()))

    def _parts_and_typos(self, span: Span) -> None:
        sentence, names = self._sentence, self._world.names
        key, typed = sentence.key(*span), sentence.words(*span)
        ordinary = bool(concept_index(self._pack.language).evoked(typed))
        if ordinary and span not in self._found:
            self._translated_parts(span, typed)
        if len(key) < 2 or (ordinary and (self._pack.capitalises_nouns or not typed[0].isupper())):
            return
        keys = [
            typed,
            *(key.removesuffix(e) for e in self._pack.name_endings[:1] if key.endswith(e)),
        ]
        for spelling in keys:
            if found := [
                m
                for m in names.partial(spelling)
                if self._checks.is_short_name(fold(spelling), typed, m)
            ]:
                # Ordinary words that many names share describe rather than name.
                vague = feature(
                    "name.shared_by_many", len(found) > 12 and any(sentence.known[slice(*span)])
                )
                whole = [
                    (m, cost + feature("name.value_beside_part", bool(m.property)))
                    for m, cost in self._found[span]
                ]
                self._found[span] = whole + [
                    (
                        m,
                        vague
                        + feature("name.part_missing", 1 - m.similarity)
                        + feature("name.part_of_value", bool(m.property)),
                    )
                    for m in found
                ]
                return
        # Where the writer capitalises, a word in lower case is no mistyped name.
        unmarked = typed.islower() and any(t.capitalised for t in sentence.tokens[1:])
        if (
            span not in self._found
            and not (ordinary or unmarked)
            and len(key) > 4
            and not all(sentence.known[slice(*span)])
        ):
            covered = {i for start, end in self._found for i in range(start, end)}
            if (
                any(not sentence.known[i] and i not in covered for i in range(*span))
                or span[1] - span[0] > 1
            ):
                least = 0.84 if span[1] - span[0] > 1 else 0.8
                self._found[span] += [
                    (m, feature("name.typo_distance", 1 - m.similarity))
                    for m in names.similar(typed)
                    if m.similarity >= least
                ]

    def _mistyped_translation(self, span: Span) -> None:
        """Finds "Frankriech" in a graph that has only "France"."""
        language, key = self._pack.language, self._sentence.key(*span)
        if len(key) < 6 or concept_index(language).evoked(self._sentence.words(*span)):
            return
        names = individuals(language)
        for name, _, _ in process.extract(
            key, list(names), scorer=OSA.distance, score_cutoff=1, limit=1
        ):
            spellings = translations(names[name], self._world.kinds.language)
            for matches in self._world.names.exact(
                [spelling for spelling, _ in spellings]
            ).values():
                self._found[span] += [(replace(m, kind=MatchKind.TYPO), 0.0) for m in matches]

    def _translated_parts(self, span: Span, typed: str) -> None:
        """ "Wirtschaft" for the category "Economic Sciences"."""
        language, kinds = self._pack.language, self._world.kinds
        groups = 0
        for step in kinds.categories:
            groups |= self._world.schema.range(Path.of(step))
        concepts = [
            e.concept
            for e in concept_index(language).evoked(typed)
            if e.field in ("nouns", "adjectives")
        ]
        names = {name for concept in concepts[:3] for name, _ in translations(concept, language)}
        for name in () if self._world.schema.is_sprawling else sorted(names):
            for match in self._world.names.partial(name):
                sorts = (
                    self._world.schema.values_of(match.property)
                    if match.property
                    else self._world.schema.of_entity(match.classes)
                )
                grouping = match.similarity >= 0.5 and sorts & groups & ~self._world.schema.untyped
                if grouping or self._checks.rest_names_class(name, match):
                    self._found[span].append((match, feature("name.translated_part")))


def _outshines(name: Leaf, rival: Leaf) -> bool:
    if (name.start, name.end) == (rival.start, rival.end):
        return name.cost + 0.6 < rival.cost
    return name.start <= rival.start and rival.end <= name.end and name.cost < min(rival.cost, 0.35)
