"""All the named features of a candidate: those of its parse, and those of the whole reading.

No feature names a word or a term, so that what is learned on some graphs holds on others.
"""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import is_dataclass
from functools import cached_property

from ...kg.profile.standard_terms import LABELS
from ...kg.rdf.terms import Literal
from ..costs import Features, feature, features_of
from ..meaning.nodes import ANYTHING, Aggregate, Compare, Function, IsA, OneOf, Operator, Related
from ..meaning.paths import SELF, Path, Step, chain, inverse
from ..meaning.questions import Meaning
from ..meaning.trees import find, walk
from ..parsing.chart import Leaf
from ..parsing.likeness import IN_THESAURUS
from ..parsing.open_words import LEFT_OUT, OpenLeaf
from ..parsing.scanner import WordLeaf
from ..parsing.sentence import Candidate, Parse
from ..schema.sorts import Schema, Sorts
from .answer_fit import AnswerFit

# Function words that tell what shape the answer has.
_TELLING = {
    *("how_many", "number_of", "each", "per", "sort", "direction", "function", "distinct"),
    *("not", "no", "without", "and", "or", "most", "greatest", "superlative", "which", "wh"),
    *("comparator", "time_comparator", "common", "request"),
}
_BEFORE_AMOUNTS = ("of", "be", "have", "with", "comparator", "number_word")
_NO_PREFIXES = ("prep", "word", "light", "have", "with")
_IN_ANY_TREE = {"things", "path", "value", "isa", "related", "iri", "literal", "aggregate"}
# Beyond this strain, a reading that finds nothing has more likely been misread.
_FORCED, _FORCED_IF_SPRAWLING, _FORCED_YES_NO = 1.45, 0.25, 1.0


def reading_features(parse: Parse, candidate: Candidate) -> Features:
    return features_of(_Reading(parse, candidate).costs())


def terms_of(leaf: Leaf) -> set[str]:
    """The classes and properties that a word can stand for."""
    senses = [usage.entry.sense for usage in leaf.usages] if isinstance(leaf, WordLeaf) else []
    classes = {iri for sense in senses if not sense.relation for iri in sense.start_classes}
    return classes | {step.property for sense in senses for step in sense.relation.steps}


def shapes(meaning: Meaning) -> set[str]:
    """The kind of answer, and the kinds of node that it is made with."""
    functions = {k.function for column in meaning.columns for k in find(column, Aggregate)}
    traits = {
        "count": Function.COUNT in functions,
        "figure": functions - {Function.COUNT},
        "columns": len(meaning.columns) > 1,
    }
    kinds = {type(node).__name__.lower() for node in walk(meaning) if is_dataclass(node)}
    return (kinds - _IN_ANY_TREE) | {name for name, holds in traits.items() if holds}


def _has_labels(schema: Schema) -> bool:
    return any(label in schema.profile.properties for label in LABELS)


class _Reading:
    def __init__(self, parse: Parse, candidate: Candidate) -> None:
        self._parse, self._candidate, self._table = parse, candidate, candidate.table
        self._schema, self._leaves = parse.composer.schema, candidate.item.leaves
        self._nodes = list(walk(self._table.meaning))
        self._steps = [node for node in self._nodes if isinstance(node, Step)]
        self._classes = {c for node in self._nodes if isinstance(node, IsA) for c in node.classes}
        self._terms = self._classes | {step.property for step in self._steps}
        self._skips = parse.passed_over(candidate)
        self._content = [k for k in self._leaves if isinstance(k, WordLeaf) or k.category == "name"]

    def costs(self) -> Iterator[float]:
        yield self._candidate.extra
        yield from self._candidate.item.costs()
        yield from (skip.cost for skip in self._skips)
        yield from self._whole()
        yield from self._in_dialogue()
        yield from self._shape()
        yield feature("tree.columns", min(4, max(0, len(self._table.meaning.columns) - 1)))
        # Most of a follow-up's tree was judged in the turn before.
        yield from () if self._candidate.follow_up else self._tree()
        yield from self._words_used()
        yield from self._words_left_out()
        yield from AnswerFit(self._parse, self._candidate, self._skips).costs()

    def _whole(self) -> Iterator[float]:
        candidate, sprawling = self._candidate, self._schema.is_sprawling
        yield feature("reading.length", math.log(1 + len(self._parse.scan.sentence.tokens)))
        yield feature("reading.sprawling_graph", sprawling)
        # Such graphs come from tables, whose names and links leave more to be guessed.
        yield feature("reading.unlabelled_graph", not _has_labels(self._schema))
        yield feature("reading.strain", max(0.0, candidate.strain))
        per_word = max(0.0, candidate.strain) / max(1, len(self._content))
        yield feature("reading.strain_per_word", per_word)
        limit = _FORCED_YES_NO if self._table.yes_no else _FORCED_IF_SPRAWLING
        yield feature("guess.forced", candidate.strain > (limit if sprawling else _FORCED))
        words = [leaf for leaf in self._leaves if isinstance(leaf, WordLeaf) and leaf.usages]
        written = [not k.guess and any(u.entry.source for u in k.usages) for k in words]
        doubts = (min(usage.entry.doubt for usage in k.usages) for k in words if not k.guess)
        yield feature("reading.weakest_sense", float(max(doubts, default=0.0)))
        yield feature("reading.written", bool(words) and all(written))
        guesses = (leaf.guess for leaf in (*self._leaves, *self._skips) if leaf.guess)
        yield from (feature(f"guess.{guess.kind}") for guess in guesses)

    def _in_dialogue(self) -> Iterator[float]:
        """What weighs an edit of the last question against a fresh one."""
        follows, leaves = self._candidate.follow_up, self._leaves
        if (last := self._parse.composer.last) is None:
            return
        template = self._candidate.item.template
        is_edit = template is not None and template.category == "Edit"
        opener = any(k.category == "instead" and not k.start for k in self._parse.scan.leaves)
        has_pronoun = any(leaf.category == "pronoun" for leaf in leaves)
        yield feature("reading.follow_up" if follows else "reading.fresh")
        yield feature("edit.changes_nothing", follows and last.meaning == self._table.meaning)
        yield feature("edit.opener_misread", opener and not is_edit and leaves[0].start == 0)
        yield feature("edit.pronoun_ignored", not follows and self._points_back())
        yield feature("edit.asked_anew", has_pronoun and not is_edit)

    def _points_back(self) -> bool:
        """Whether it has a word such as "them", or passes over the "that" of "that book"."""
        passed = {(k.start, k.end) for k in self._skips if k.category != "article" and k.start}
        classes = {leaf.start for leaf in self._leaves if leaf.category == "class"}
        return any(leaf.category == "anaphor" for leaf in self._leaves) or any(
            k.category == "those" and (k.start, k.end) in passed and k.end in classes
            for k in self._parse.scan.leaves
        )

    def _shape(self) -> Iterator[float]:
        """Each telling word with each trait of the answer: "how many" goes with a count."""
        said = sorted({leaf.category for leaf in (*self._leaves, *self._skips)} & _TELLING)
        for shape in sorted(shapes(self._table.meaning)):
            yield feature(f"shape.{shape}")
            yield from (feature(f"says.{word}.{shape}") for word in said)
        yield from (feature(f"says.{word}") for word in said)

    def _tree(self) -> Iterator[float]:
        spoken = set[str]().union(*map(terms_of, self._leaves))
        for leaf in self._leaves:
            if leaf.category == "name":
                spoken.update(self._schema.terms(leaf.value.sorts))
        uses = Counter(step.property for step in self._steps)
        yield feature("tree.unspoken_steps", min(4, len(uses.keys() - spoken)))
        is_loose = self._candidate.ties and self._candidate.strain > _FORCED
        yield feature("unexplained.loose_link", bool(is_loose and uses.keys() - spoken))
        yield feature("unexplained.owner", self._is_of_something_else(spoken))
        yield feature("unexplained.object", self._takes_a_place_as_object())
        yield feature("tree.repeated_steps", min(3, uses.total() - len(uses)))
        both_ways = {step.property for step in self._steps if step.reversed() in self._steps}
        yield feature("tree.there_and_back", len(both_ways))
        yield feature("tree.echoing_column", self._has_an_echoing_column())
        links = [node for node in self._nodes if isinstance(node, Related)]
        yield feature("tree.links", min(5, len(links)))
        yield feature("tree.steps_per_word", min(3, len(self._steps) / max(1, len(self._content))))
        yield feature("unexplained.year_as_amount", self._takes_a_year_for_an_amount())
        yield feature("tree.bare_links", sum(link.target == ANYTHING for link in links))

    def _takes_a_year_for_an_amount(self) -> bool:
        """ "The 2017 budget" is no budget of 2,017, as "a budget of 2017" may be."""
        scanned = self._parse.scan.leaves
        stated = {k.end for k in scanned if k.category in _BEFORE_AMOUNTS}
        stated |= {k.end for k in self._leaves if k.category == "noun"}
        stated |= {k.start - 1 for k in scanned if k.category == "unit"}
        years = {str(k.value) for k in scanned if k.category == "year" and k.start not in stated}
        tests = (k for k in self._nodes if isinstance(k, Compare) and k.operator is Operator.EQUAL)
        equals = {test.value.value for test in tests if isinstance(test.value, Literal)}
        times = (self._schema.range(Path.of(step)) & self._schema.times for step in self._steps)
        return bool(years & equals) and not any(times)

    def _has_an_echoing_column(self) -> bool:
        """The colour of the things that have a colour is that colour again."""
        paths = [column.path for column in self._table.meaning.columns]
        return SELF in paths and any(
            path.length == 2 and path.first == path.last.reversed() for path in paths
        )

    def _is_of_something_else(self, spoken: set[str]) -> bool:
        """A town's area is not its country's, if neither a country nor that link is spoken of."""
        table, world = self._table, self._parse.composer.world
        owner, way = table.head.closed.only, SELF
        if isinstance(owner, Related):
            way, owner = inverse(owner.relation), owner.target.only
        if table.aggregates or not isinstance(owner, OneOf) or isinstance(owner.terms[0], Literal):
            return False
        for path in (chain(way, column.path) for column in table.meaning.columns):
            if path.length > 1 and not world.schema.range(path) & world.schema.nodes:
                before = path.start(-1)
                between = world.schema.range(before) & world.schema.domain(path.after(-1))
                unsaid = spoken.isdisjoint([before.last.property, *world.schema.terms(between)])
                if unsaid and world.paths.is_named(between):
                    return True
        return False

    def _takes_a_place_as_object(self) -> bool:
        """Who discovered an element in Peru did not discover Peru."""
        places, leaves = self._parse.composer.world.kinds.places, self._leaves
        if any(leaf.category in ("prep", "of", "agent", "class", "noun") for leaf in leaves):
            return False
        direct = [
            u.relation
            for k in leaves
            for u in (k.value.usages if k.category == "verb" else ())
            if "" in u.prepositions
        ]
        ends = (self._schema.domain(way) | self._schema.range(way) for way in direct)
        is_place = any(k.category == "name" and k.value.sorts & places for k in leaves)
        return bool(direct) and is_place and not any(end & places for end in ends)

    def _words_used(self) -> Iterator[float]:
        """A word can be part of the parse, and yet leave no trace in the meaning."""
        named = {term for node in self._nodes if isinstance(node, OneOf) for term in node.terms}
        said_before: set[str] = set()
        for leaf in self._leaves:
            if terms := terms_of(leaf):
                implied = leaf.category == "class" and leaf.value.sorts & self._sorts_passed
                lost = terms.isdisjoint(self._terms)
                yield feature("word.implied_class" if implied else f"lost.{leaf.category}", lost)
                repeats = bool(terms & self._terms) and terms & self._terms <= said_before
                yield feature("word.repeats", repeats)
                said_before |= terms
            elif leaf.category == "name":
                own = {term for k in find(leaf.value.things, OneOf) for term in k.terms}
                yield feature("lost.name", bool(own) and own.isdisjoint(named))
                yield feature("word.value", any(isinstance(term, Literal) for term in own))
            if isinstance(leaf, OpenLeaf) and leaf.guess:
                # Beside another word for the same term it is a modifier, which must not be lost.
                others = (terms_of(other) for other in self._leaves if other is not leaf)
                yield feature("open.said_twice", any(terms & self._terms & it for it in others))
            elif leaf.category == "verb" and leaf.value.vague == "unknown":
                yield from self._unaccounted(leaf, "verb")

    def _words_left_out(self) -> Iterator[float]:
        for skip in self._skips:
            if skip.category == LEFT_OUT:
                yield from self._unaccounted(skip, "word")
            elif skip.category in _NO_PREFIXES:
                yield feature("unexplained.compound_part", self._opens_a_compound(skip))

    def _opens_a_compound(self, word: Leaf) -> bool:
        """The "über" of "Überdosis" is no preposition to pass over."""
        sentence = self._parse.scan.sentence
        with_next = sentence.words(word.start, min(word.end + 1, len(sentence.tokens)))
        return with_next.isalpha() and word.end < len(sentence.tokens)

    def _unaccounted(self, word: Leaf, kind: str) -> Iterator[float]:
        """A word with content may go only if it repeats the name of a term that is used."""
        parse, near = self._parse, self._terms | set(self._schema.terms(self._sorts_passed))
        typed = parse.scan.sentence.words(word.start, word.end)
        written, vector = parse.vocabulary.likeness(typed, near) if parse.vocabulary else (0, 0)
        senses = [k for k in parse.scan.leaves if (k.start, k.end) == (word.start, word.end)]
        known = [leaf for leaf in senses if terms_of(leaf) and not leaf.guess]
        restates = written >= IN_THESAURUS or any(terms_of(leaf) & near for leaf in known)
        # A member of a list is asked for in its own right.
        joiners = [k for k in parse.scan.leaves if k.category in ("and", "or", "comma")]
        before, after = (
            any(k.end == word.start for k in joiners),
            any(k.start == word.end for k in joiners),
        )
        nouns = [k for k in self._leaves if k.category in ("class", "noun")]
        beside = any(k.start == word.end or k.end == word.start for k in nouns)
        listed = (before or after) and not beside
        restates = restates and not listed
        yield feature("left_out.listed", listed)
        yield feature(f"left_out.restates_{kind}" if restates else f"unexplained.{kind}")
        yield feature("left_out.written_likeness", written)
        yield feature("left_out.vector_likeness", vector)
        yield feature("left_out.other_term", bool(known) and not restates)
        yield feature("left_out.before_noun", any(k.start == word.end for k in nouns))
        yield feature("left_out.after_noun", any(k.end == word.start for k in nouns))
        yield feature("left_out.last", word.end == len(parse.scan.sentence.tokens))

    @cached_property
    def _sorts_passed(self) -> Sorts:
        """The classes of the things that the meaning passes through."""
        sorts = self._table.head.sorts
        for step in self._steps:
            sorts |= self._schema.sources.get(step, 0) | self._schema.sources.get(
                step.reversed(), 0
            )
        sorts &= self._schema.nodes
        return 0 if self._schema.is_sprawling else sorts
