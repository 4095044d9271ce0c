"""A small model may put in each term of a question, and yet do nothing with it."""

from collections.abc import Iterator
from itertools import pairwise

from ...kg.sparql.editing import term_tokens
from ...kg.support.folding import fold
from ..grounding.catalogue import Catalogue, quoted
from ..grounding.operator_words import says
from ..grounding.question import Question
from ..grounding.superlatives import with_limits
from .patterns import Outline
from .schema import LITERAL, Kinds


def pretences(
    outline: Outline, question: Question, kinds: Kinds, catalogue: Catalogue
) -> Iterator[str]:
    # The long form of a superlative has every pattern twice.
    keys = [token.key for token in term_tokens(with_limits(outline.sparql))]
    for before, bracket, variable in zip(keys, keys[1:], keys[2:], strict=False):
        ranks = before in ("ASC", "DESC", "MAX", "MIN") and bracket == "(" and "LIMIT" in keys
        if ranks and LITERAL not in kinds.get(variable, {LITERAL}):
            yield f"{variable} is no number or date. Rank by one."
    if "COUNT" in keys and says(question.text, question.language, "how_many"):
        counted = {name for before, name in pairwise(keys) if before == "AS"}
        stored = {it for it in outline.selected if LITERAL in kinds.get(it, ())}
        if not stored and not ({"COUNT"} | counted) & set(keys[: keys.index("{")]):
            yield "The question asks how many. Select the count."
    for words, group in question.alternatives("property").items():
        meant = {mention.term.value for mention in group}
        own = [pattern for pattern in outline.patterns if pattern.predicate in meant]
        values = [p.object for p in own if LITERAL in kinds.get(p.object, ()) and not p.place.scope]
        unused = [it for it in values if isinstance(it, str) and keys.count(it) == 1]
        if unused and len(unused) == len(own) and outline.form == "SELECT" and "*" not in keys:
            yield f"The query finds {unused[0]} for {quoted(words)}, and does nothing with it."
        said = fold(question.text).split().count(fold(words))
        links = all(
            it.kind == "property" and not catalogue.is_numeric(it.term.value) for it in group
        )
        if links and 0 < len(own) < said:
            yield f"The question says {quoted(words)} {said} times, and the query has it fewer."
