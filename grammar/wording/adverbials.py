"""Parts of a meaning that are said once, at the end of the question: a time, or all levels."""

from collections.abc import Callable

from ...kg.rdf.terms import XSD, Literal
from ..meaning.nodes import (
    ITSELF,
    Aggregate,
    Arithmetic,
    Compare,
    Condition,
    Operation,
    Related,
    Summary,
    Things,
    Where,
)
from ..meaning.paths import Path, either
from ..meaning.questions import Meaning, Totals
from ..meaning.trees import Tree, find, rewrite, substitute


def without_levels(meaning: Meaning, has_word: Callable[[Path], bool]) -> tuple[Meaning, str]:
    """With each repeated link taken once, unless a word says it; and the key of what is lost."""
    key = ""
    for path in dict.fromkeys(find(meaning, Path)):
        if path.repeats and not find(path, Where) and not has_word(path):
            once = either(Path.of(*dict.fromkeys(p.steps)) for p in path.options if p.steps)
            is_indirect = len(once.steps) < len(path.steps) and not path.is_choice
            key = "question.indirectly" if is_indirect else "question.all_levels"
            meaning = substitute(meaning, path, once)
    return meaning, key


def time_of_records(meaning: Meaning) -> Things | None:
    """The tests of the one time that picks out the records which values are read from."""
    times = {time for leg in find(meaning, Where) if (time := _time_in(leg.things.only))}
    return times.pop() if len(times) == 1 else None


def change_in(totals: Totals) -> tuple[Totals, Literal, Literal] | None:
    """If the figure is a later value less an earlier one: that value undated, and the two times."""
    match totals.columns:
        case (Arithmetic(Operation.MINUS, Aggregate() as figure, Summary(things, other)),):
            later, earlier = Totals(totals.things, (figure,)), Totals(things, (other,))
            times = [
                {_time_in(link) for link in find(one, Related)} - {None} for one in (earlier, later)
            ]
            before, after = (next(iter(found)) if len(found) == 1 else None for found in times)
            if before and after and without_time(earlier, before) == without_time(later, after):
                return (
                    without_time(later, after),
                    find(before, Literal)[0],
                    find(after, Literal)[-1],
                )
    return None


def without_time(tree: Tree, time: Things) -> Tree:
    def undated(node: object) -> object:
        if isinstance(node, Path):
            kept = (
                [k for k in legs if not (isinstance(k, Where) and _time_in(k.things.only) == time)]
                for legs in node.sequences
            )
            return Path(tuple(map(tuple, kept)))
        if isinstance(node, Things):
            rest = node.keeping(lambda condition: _time_in(condition) != time)
            return Things(*rewrite((rest.conditions, rest.ranking), undated))
        return None

    return rewrite(tree, undated)


def _time_in(condition: Condition | None) -> Things | None:
    """The tests, if all that the condition says is that some date passes them."""
    if not isinstance(condition, Related):
        return None
    tests = condition.target.conditions
    is_time = bool(tests) and all(
        isinstance(test, Compare)
        and test.measure == ITSELF
        and isinstance(test.value, Literal)
        and test.value.datatype in (XSD + "gYear", XSD + "date")
        for test in tests
    )
    return condition.target if is_time else _time_in(condition.target.only)
