"""What is settled about a parse as a whole: levels, shared names, records and units."""

from ...kg.rdf.terms import Iri
from ..composition.composer import Composer
from ..composition.edits import substituted
from ..composition.levels import at_levels
from ..composition.observed import settled
from ..composition.pairs import as_alternatives
from ..composition.phrases import Table
from ..composition.quantifiers import in_both
from ..composition.same_node import on_one_node
from ..meaning.nodes import (
    ITSELF,
    Compare,
    Contains,
    OneOf,
    Position,
    Ranking,
    Related,
    Summary,
    Things,
    Value,
    split,
)
from ..meaning.paths import Repeat
from ..meaning.trees import find
from ..parsing.chart import Leaf
from ..parsing.name_leaves import MOST_NAMESAKES
from ..parsing.sentence import Candidate, Parse
from ..schema.typecheck import type_faults
from .conversion import in_stated_units

_NEARBY = 4
_DEGREES = ("superlative", "most", "greatest", "latest")


def finished(parse: Parse, candidate: Candidate) -> Table | None:
    """The candidate's question as it is to be asked. None if it cannot be asked faithfully."""
    c, skipped = parse.composer, parse.skipped(candidate)
    rates = {leaf.end for leaf in parse.scan.leaves if leaf.category == "per"}
    if any(word.category == "unit" and word.start in rates for word in skipped):
        # A population per square kilometre is not the population.
        return None
    table: Table | None = candidate.table
    for word in skipped:
        if table and word.category == "levels" and _is_longest(word, skipped):
            table = at_levels(c, table, word.value) or (
                table if _is_idle(word, candidate) else None
            )
    if table and not candidate.follow_up and _says_both(parse, candidate.item.leaves):
        table = in_both(c, table, of_values=not _asks_of_both(parse))
    if table and any(word.category == "or" for word in candidate.item.leaves):
        table = as_alternatives(c, table)
    table = table and _with_all_namesakes(c, table)
    table = table and in_stated_units(
        c.world, settled(c, on_one_node(c, table)), (*candidate.item.leaves, *skipped)
    )
    if table and _loses_whose_average(table, parse, candidate.item.leaves):
        return None
    if table and _loses_whose_best(table, parse, candidate):
        return None
    if table is None or _ranks_a_column(table) or type_faults(c.schema, table.meaning):
        return None
    return None if table.yes_no and _drops_all(parse, candidate.item.leaves) else table


def _says_both(parse: Parse, words: tuple[Leaf, ...]) -> bool:
    """Of two things or values. "Both the name and the age" only lists columns."""
    nouns = {word.start for word in words if word.category == "noun"}
    ends = (leaf.end for leaf in parse.scan.leaves if leaf.category == "both_of")
    has_choice = any(word.category == "or" for word in words)
    return not has_choice and any(nouns.isdisjoint((end, end + 1)) for end in ends)


def _asks_of_both(parse: Parse) -> bool:
    """The names "of both the authors and the publishers" are all their names."""
    starts = {leaf.start for leaf in parse.scan.leaves if leaf.category == "both_of"}
    return any(leaf.category == "of" and leaf.end in starts for leaf in parse.scan.leaves)


def _drops_all(parse: Parse, words: tuple[Leaf, ...]) -> bool:
    """ "Are all books thrillers?" does not ask whether some are."""
    classes = {word.start for word in words if word.category == "class"}
    used = {word.end for word in words if word.category in ("all", "each")}
    return any(k.category == "all" and k.end in classes - used for k in parse.scan.leaves)


def _is_idle(levels: Leaf, candidate: Candidate) -> bool:
    """Beside a verb that has no levels, "directly" says what the verb says anyway."""
    verbs = (k for k in candidate.item.leaves if k.category in ("verb", "participle", "light"))
    beside = any(k.end == levels.start or k.start == levels.end for k in verbs)
    return beside and levels.value == "direct" and not find(candidate.table.meaning, Repeat)


def _is_longest(word: Leaf, words: list[Leaf]) -> bool:
    """ "Directly or indirectly" is not also "directly"."""
    around = (k for k in words if k.start <= word.start and word.end <= k.end)
    return all(k.end - k.start == word.end - word.start for k in around)


def _with_all_namesakes(c: Composer, table: Table) -> Table | None:
    """The index lists only so many of one name. Where all are meant, the name finds them."""
    for things in find(table.meaning, Things):
        named = next((k for k in things.conditions if isinstance(k, OneOf)), None)
        if named is None or things.only or len(named.terms) != MOST_NAMESAKES:
            continue
        names = {c.world.names.entity(t.value).name for t in named.terms if isinstance(t, Iri)}
        if len({name.lower() for name in names}) == 1:
            naming = c.world.paths.naming(c.world.sorts(Things((named,))))
            # A name that is joined from two values equals neither.
            if not naming or (
                naming.is_choice and not c.schema.range(naming) & ~c.world.kinds.names
            ):
                return None
            called = Related(naming, Things((Contains(min(names), Position.WHOLE),)))
            table = substituted(c, table, named, called)
    return table


def _ranks_a_column(table: Table) -> bool:
    """The query would show the best of all, where each row's own best is asked for."""
    return any(split(k.path)[1].ranking for k in table.columns if isinstance(k, Value))


def _loses_whose_average(table: Table, parse: Parse, words: tuple[Leaf, ...]) -> bool:
    """ "Above the average in their department" is not above the average of all."""
    averages = [word.start for word in words if word.category in ("average", "function")]
    theirs = (k.start for k in parse.scan.leaves if k.category == "their")
    is_theirs = any(0 < at - average <= _NEARBY for at in theirs for average in averages)
    tests = find(table.meaning, Compare)
    return is_theirs and any(isinstance(test.value, Summary) for test in tests)


def _loses_whose_best(table: Table, parse: Parse, candidate: Candidate) -> bool:
    """ "The publishers with their cheapest book" are not the one with the cheapest of all."""
    words, skipped = candidate.item.leaves, parse.skipped(candidate)
    degrees = {word.start for word in words if word.category in _DEGREES}
    is_theirs = any(word.category == "their" and word.end in degrees for word in skipped)
    if degrees and table.columns == (ITSELF,):
        is_theirs |= any(k.category == "each" and k.start > max(degrees) for k in parse.scan.leaves)
    return is_theirs and any(not best.per for best in find(table.head.things, Ranking))
