"""Features for whether a reading's answer is of the kind that the question asks for."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from ..composition.attributes import is_single
from ..costs import feature, features_of
from ..meaning.nodes import ITSELF, IsA, OneOf, Related
from ..meaning.paths import SELF
from ..meaning.questions import Rows
from ..parsing.chart import Leaf
from ..parsing.scanner import WordLeaf
from ..parsing.sentence import Candidate, Parse
from ..schema.sorts import Sorts


def _asks_by_itself(leaf: Leaf) -> bool:
    """Whether a noun after this word need not be what is asked for: "who", "has", "in"."""
    if leaf.category == "verb":
        return bool(leaf.value.finite)
    return leaf.category in ("have", "prep", "of", "with", "name", "each", "positive", "do") or (
        leaf.category == "wh" and leaf.value != "what"
    )


class AnswerFit:
    def __init__(self, parse: Parse, candidate: Candidate, skips: Sequence[Leaf]) -> None:
        self._parse, self._candidate, self._table = parse, candidate, candidate.table
        self._schema, self._leaves = parse.composer.schema, candidate.item.leaves
        self._kinds, self._skips = parse.composer.world.kinds, skips

    def costs(self) -> Iterator[float]:
        yield feature("unexplained.answer_kind", self._lists_in_place_of_counting())
        if self._table.yes_no or self._candidate.follow_up:
            return
        yield from self._the_name_again()
        yield from self._question_word()
        yield feature("unexplained.question_word", self._drops_a_question_word())
        yield feature("answer.nothing_else", self._has_nothing_to_exclude())
        if self._focus and not self._table.describes:
            yield from self._answer_kind(self._focus)
            is_listed = isinstance(self._table.meaning, Rows) and not self._table.aggregates
            of_each = any(k.category in ("each", "per") for k in self._parse.scan.leaves)
            is_plural = self._focus.value.plural or of_each
            yield feature("answer.plural" if is_plural else "answer.one", is_listed)

    @cached_property
    def _focus(self) -> WordLeaf | None:
        """The noun that tells what is asked: the first, or the head of its phrase."""
        nouns = [
            leaf
            for leaf in self._leaves
            if isinstance(leaf, WordLeaf) and leaf.category in ("class", "noun")
        ]
        if not nouns:
            return None
        focus, head_last = nouns[0], self._parse.composer.words.pack.naming["head_last"]
        owning = {k.start: k.end for k in self._leaves if k.category == "possessive"}
        # In a compound and after a possessive, the last noun is the head.
        for noun in nouns[1:] if head_last else ():
            focus = noun if noun.start == owning.get(focus.end, focus.end) else focus
        return focus

    @cached_property
    def _given(self) -> Sorts:
        given = 0
        for column in self._table.meaning.columns:
            given |= self._parse.composer.reach(column.path, self._table.head.sorts)
        return given

    def _the_name_again(self) -> Iterator[float]:
        """ "Who is in Peru?" and "Which region is Lima in?" do not ask what Peru or Lima is."""
        table, words = self._table, {leaf.category for leaf in (*self._leaves, *self._skips)}
        names = [leaf for leaf in self._leaves if leaf.category == "name"]
        if table.columns != (ITSELF,) or table.keys or table.shared_with or len(names) != 1:
            return
        # The thing's own name is the answer to "What does DNA stand for?"
        if features_of([names[0].cost]).keys() & {"name.alias", "name.acronym"}:
            return
        naming = self._parse.composer.world.paths.naming(table.head.sorts).options
        identified = [
            isinstance(k, OneOf) or (isinstance(k, Related) and k.relation.options[0] in naming)
            for k in table.head.closed.conditions
            if not isinstance(k, IsA)
        ]
        if identified == [True] and words.isdisjoint(("called", "noun", "about")):
            is_linked = not words.isdisjoint(("prep", "verb", "light"))
            yield feature("unexplained.the_name_again" if is_linked else "answer.the_name_again")
            yield feature("answer.one_for_plural", bool(names[0].value.plural))

    def _drops_a_question_word(self) -> bool:
        """ "When and where" asks for both."""
        scanned, first = self._parse.scan.leaves, self._leaves[0]
        asking = {k.start for k in scanned if k.category == "wh" and k.value != "what"}
        used = {k.start for k in self._leaves if k.category == "wh"}
        pairs = ({k.start - 1, k.end} for k in scanned if k.category == "and")
        return first.category == "wh" and any(pair <= asking and pair - used for pair in pairs)

    def _has_nothing_to_exclude(self) -> bool:
        """ "What else" asks for things like one that is named."""
        named = (k.value.sorts for k in self._leaves if k.category == "name")
        said = any(skip.category == "other" for skip in self._skips)
        return said and {bool(sorts & self._table.head.sorts) for sorts in named} == {False}

    def _question_word(self) -> Iterator[float]:
        first, kinds, schema = self._leaves[0], self._kinds, self._schema
        wanted = {
            "who": kinds.agents | schema.texts,
            "where": kinds.places | schema.texts,
            "when": schema.times | schema.texts,
        }
        if first.category == "wh" and first.value in wanted:
            given = self._table.head.sorts if self._table.describes else self._given
            yield feature("answer.other_than_wh", not given & wanted[first.value])
            no_person = given & kinds.agents and kinds.persons and not given & kinds.persons
            yield feature("answer.who_is_no_person", first.value == "who" and bool(no_person))

    def _answer_kind(self, focus: WordLeaf) -> Iterator[float]:
        """ "Which language" is not answered with a country."""
        table, schema, given = self._table, self._schema, self._given
        if focus.category == "class":
            wanted = focus.value.sorts
        elif any(usage.relation == SELF for usage in focus.usages):
            return
        else:
            wanted = 0
            for usage in focus.usages:
                wanted |= schema.range(usage.relation)
        if not wanted & given:
            yield feature(f"answer.other_than_{focus.category}")
            before = [k for k in self._leaves if k.end <= focus.start]
            asks_for_it = not any(map(_asks_by_itself, before))
            # "What is the highest price" is answered with a price.
            is_said_to_be = any(k.category == "be" for k in before)
            is_value = bool(wanted) and not wanted & schema.nodes
            yield feature("answer.lacks_value", asks_for_it and is_said_to_be and is_value)
            # The values of a noun may stand in for its things, as a town's name does for the town.
            other_things = not given & ~schema.nodes
            if (other_things or focus.category == "class") and len(table.meaning.columns) == 1:
                asked = wanted & schema.nodes and asks_for_it
                is_name = not other_things and given & self._kinds.names
                if not table.aggregates and not is_name:
                    yield feature("unexplained.answer_kind" if asked else "answer.other_things")

    def _lists_in_place_of_counting(self) -> bool:
        said = {leaf.category for leaf in self._leaves}
        return (
            "how_many" in said
            and said.isdisjoint(("each", "per", "and", "pronoun"))
            and isinstance(self._table.meaning, Rows)
            and not (self._table.aggregates or self._candidate.follow_up)
            and not is_single(self._parse.composer, self._table.head.closed)
        )
