"""Clauses that tie a column to its row: "the authors, and the number of books that they wrote"."""

from dataclasses import replace

from ..costs import feature
from ..meaning.nodes import ANYTHING, Function, Value
from ..meaning.paths import SELF, chain, inverse
from .amounts import column_to
from .attributes import Found, Founds, columns_for, is_quantity, is_same, noun_relations
from .composer import Composer
from .phrases import Attribute, Backlink, Formula, Lexeme, Made, Phrase
from .registry import action
from .verb_senses import senses


@action
def pointing_back(
    c: Composer, them: str = "", verb: Lexeme | None = None, preposition: str = ""
) -> Made:
    said = verb if verb and not verb.vague else None
    yield Backlink(said, preposition if said else "", them == "each"), 0.0


@action
def them(c: Composer, word: str = "each") -> Made:
    yield word, 0.0


@action
def tied_back(c: Composer, attribute: Attribute, back: Backlink, counting: str = "") -> Made:
    if not (attribute.function or attribute.formula):
        formula = Formula(_tied_columns, (attribute, back))
        function = Function.COUNT if counting else None
        tied = replace(attribute, formula=formula, function=function)
        yield replace(tied, each=back.each, refers=True), 0.0


def _tied_columns(c: Composer, head: Phrase, attribute: Attribute, back: Backlink) -> Founds:
    kind = attribute.things or attribute.owner
    by_verb = list(_by_verb(c, head, attribute, back.verb, back.preposition)) if back.verb else []
    yield from by_verb
    # A clause joins two things, so it is not about the books that books wrote.
    if not by_verb and not (kind and is_same(kind, head)):
        doubt = feature("guess.verb_as_link", bool(back.verb))
        for found in columns_for(c, attribute, head):
            if found.column.path != SELF:
                yield found._replace(cost=found.cost + doubt)


def _by_verb(
    c: Composer, head: Phrase, attribute: Attribute, verb: Lexeme, preposition: str
) -> Founds:
    """The verb may have the row as its subject or as its object."""
    noun, owner = attribute.noun, attribute.owner
    kinds = [(said, 0.0)] if (said := attribute.things or owner) else []
    for usage in noun.usages[:3] if noun and not owner else ():
        if usage.relation != SELF:
            kinds.append((Phrase(ANYTHING, c.schema.range(usage.relation)), usage.cost))
    for kind, cost in kinds:
        ways = [(way, more) for way, more, _ in senses(c, verb, head, kind, preposition)]
        if not (ways and is_same(kind, head)):
            ways += [(inverse(way), more) for way, more, _ in senses(c, verb, kind, head, "")]
        for way, more in ways:
            found = column_to(c, way, kind)._replace(cost=cost + more)
            if noun and owner:
                for relation, own in noun_relations(c, noun, owner):
                    column = Value(chain(found.column.path, relation))
                    yield Found(column, c.reach(relation, owner.sorts), found.cost + own)
            else:
                yield found
    # The graph may hold just the number of "people that they injured".
    for usage in verb.usages[:3] if attribute.things and attribute.things.is_bare else ():
        sorts = c.schema.range(usage.relation)
        if usage.is_sure and is_quantity(c, sorts) and c.fits(head, usage.relation):
            yield Found(Value(usage.relation), sorts, usage.cost + feature("guess.verb_as_count"))
