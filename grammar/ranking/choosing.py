"""From a candidate to its reading: its guesses, its mentions, and which namesake is meant."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...kg.rdf.terms import Iri, Literal
from ...kg.stores.graph import Graph
from ...kg.support.folding import fold
from ..composition.attributes import is_single
from ..composition.composer import Composer
from ..composition.phrases import Table
from ..meaning.nodes import ITSELF, IsA, Not, OneOf, Related, Things
from ..meaning.paths import SELF, Step
from ..meaning.trees import find
from ..parsing.chart import Leaf
from ..parsing.open_senses import term_of
from ..parsing.open_words import OpenLeaf
from ..parsing.scanner import WordLeaf
from ..parsing.sentence import Candidate, Parse
from ..understanding import Guess, Mention, Reading
from .judging import Judge, sparql_of
from .namesakes import Namesakes
from .probing import Prober
from .ranker import finding_of

_NAMESAKE_MARGIN = 0.4


@dataclass(frozen=True)
class Choice:
    reading: Reading
    # The question as parsed, without the columns that were added for the reader.
    table: Table
    entity: str = ""


class Chooser:
    def __init__(self, graph: Graph, parse: Parse, prober: Prober, preferred: list[str]) -> None:
        self._parse = parse
        self._composer = parse.composer
        self._world, self._language = parse.composer.world, parse.composer.words.pack.language
        self._judge = Judge(parse)

        def finds_nothing(table: Table) -> bool:
            return finding_of(prober, parse, table).nothing

        self._namesakes = Namesakes(graph, self._world, finds_nothing, self._language, preferred)

    def choices(self, candidate: Candidate, *, all_namesakes: bool = False) -> list[Choice]:
        """One, or one for each of several namesakes: those that rank alike, or all."""
        table = self._without_the_known(candidate)
        return self._settle_names(candidate, table, [*self._guesses(candidate)], all_namesakes)

    def _without_the_known(self, candidate: Candidate) -> Table:
        """Asking "what else" or "which other" leaves out the like things already named."""
        table = candidate.table
        said = any(leaf.category == "other" for leaf in self._parse.skipped(candidate))
        # Nobody has written a book together with themselves.
        paths = (path for k in find(table.head.things, Related) for path in k.relation.options)
        fellows = any(path.length == 2 and path.first == path.last.reversed() for path in paths)
        if table.yes_no or not (said or fellows):
            return table
        named = [k for k in find(table.meaning, OneOf) if k not in table.head.things.conditions]
        for known in named:
            things = Things((known,))
            if self._world.sorts(things) & table.head.sorts & self._world.schema.nodes:
                return replace(table, head=self._composer.add(table.head, Not(things)))
        return table

    def _settle_names(
        self, candidate: Candidate, table: Table, guesses: list[Guess], all_namesakes: bool
    ) -> list[Choice]:
        for leaf in candidate.item.leaves:
            if leaf.category != "name" or leaf.value.links is None:
                continue
            [found] = find(leaf.value.things, OneOf)
            typed = self._typed(leaf)
            # A class word beside the name may have left some of the namesakes out.
            alone = (k.only for k in find(table.meaning, Things))
            kept = (k for k in alone if isinstance(k, OneOf) and {*k.terms} <= {*found.terms})
            if (named := next(kept, None)) is None or len(named.terms) == 1:
                continue
            options = self._namesakes.options(table, named, all_of_them=all_namesakes)
            if len(options) > 1:
                distinctions = self._namesakes.distinctions([term for term, _ in options])
                return [
                    Choice(
                        replace(self._reading(candidate, option, guesses), distinction=text),
                        option,
                        term.value,
                    )
                    for (term, option), text in zip(options, distinctions, strict=True)
                ]
            [(term, table)] = options
            guesses = [guess for guess in guesses if guess.words != typed]
            label = self._namesakes.distinctions(
                [term, *(t for t in named.terms[:4] if t != term)]
            )[0]
            guesses.append(
                Guess("typo" if leaf.guess and leaf.guess.kind == "typo" else "name", typed, label)
            )
        return [Choice(self._reading(candidate, table, guesses), table)]

    def _typed(self, leaf: Leaf) -> str:
        return self._parse.scan.sentence.words(leaf.start, leaf.end)

    def _guesses(self, candidate: Candidate) -> Iterator[Guess]:
        leaves, meaning = candidate.item.leaves, candidate.table.meaning
        for leaf in (*leaves, *self._parse.passed_over(candidate)):
            if isinstance(leaf, OpenLeaf) and leaf.guess:
                yield _sense_taken(leaf, leaf.guess, {s.property for s in find(meaning, Step)})
            elif leaf.guess:
                yield leaf.guess
        typed, stated = self._judge.units(candidate)
        if typed and not stated:
            yield Guess("unit", self._typed(max(typed, key=lambda leaf: leaf.end - leaf.start)), "")
        steps = set(find(meaning, Step))
        spoken = {
            s.property
            for leaf in leaves
            if isinstance(leaf, WordLeaf)
            for u in leaf.usages
            for s in u.relation.steps
        }
        # A figure's year and case are its dimensions, whatever other links were weighed.
        measures = self._world.schema.profile.measures
        spoken.update([prop for measure in spoken for prop in measures.get(measure, ())])
        for guessed, words in self._composer.guessed.items():
            path = guessed.options[0].steps
            if (set(path) <= steps or {step.reversed() for step in path} <= steps) and not {
                s.property for s in path
            } <= spoken:
                labels = self._world.names.labels([step.property for step in path], self._language)
                route = " → ".join(labels[step.property] for step in path)
                unknown = words and fold(words) not in self._composer.words.pack.function_words
                yield Guess("link" if unknown else "unspoken_link", words, route)
                break
        yield from self._other_namesakes(candidate)

    def _other_namesakes(self, candidate: Candidate) -> Iterator[Guess]:
        """Says which was taken, where a thing of another class has the name and fits as well."""
        near = [
            c
            for c in self._parse.candidates
            if c.item.cost < candidate.item.cost + _NAMESAKE_MARGIN
        ]
        for leaf in candidate.item.leaves:
            if leaf.category == "name" and leaf.value.links is not None and not leaf.guess:
                rivals = (
                    o
                    for c in near
                    for o in c.item.leaves
                    if (o.start, o.end, o.category) == (leaf.start, leaf.end, "name")
                )
                if any(
                    o.value.links is not None
                    and o.value.things != leaf.value.things
                    and o.cost < leaf.cost + 0.2
                    for o in rivals
                ):
                    entity = find(leaf.value.things, Iri)[0].value
                    classes = list(
                        self._world.schema.terms(leaf.value.sorts & ~self._world.schema.untyped)
                    )[:1]
                    labels = self._world.names.labels([entity, *classes], self._language)
                    yield Guess(
                        "name",
                        self._typed(leaf),
                        labels[entity] + "".join(f" ({labels[c]})" for c in classes),
                    )

    def _reading(self, candidate: Candidate, table: Table, guesses: list[Guess]) -> Reading:
        meaning = table.meaning
        if _needs_owner(self._composer, table):
            meaning = replace(table, columns=(ITSELF, *table.columns)).meaning
        terms = {
            *(s.property for s in find(meaning, Step)),
            *(c for k in find(meaning, IsA) for c in k.classes),
        }
        named = {term for k in find(meaning, OneOf) for term in k.terms}
        mentions = [
            mention
            for leaf in candidate.item.leaves
            for mention in mentions_of(self._parse, leaf)
            if mention.term in named or mention.term.value in terms
        ]
        words = [
            leaf for leaf in candidate.item.leaves if isinstance(leaf, WordLeaf) and leaf.usages
        ]
        return Reading(
            meaning,
            sparql_of(self._world, meaning, self._language),
            written=bool(words) and all(map(_is_written, words)),
            guesses=tuple(dict.fromkeys(guesses)),
            mentions=tuple(dict.fromkeys(mentions)),
            follow_up=candidate.follow_up,
            describes=table.describes,
        )


def _sense_taken(leaf: OpenLeaf, guess: Guess, used: set[str]) -> Guess:
    entries = [usage.entry for usage in leaf.usages]
    entry = next((entry for entry in entries if term_of(entry.sense) in used), entries[0])
    return replace(guess, taken_as=entry.word.lemma, term=term_of(entry.sense))


def _is_written(leaf: WordLeaf) -> bool:
    return not isinstance(leaf, OpenLeaf) and any(usage.entry.source for usage in leaf.usages)


def _needs_owner(composer: Composer, table: Table) -> bool:
    """A column of bare figures about several things means nothing without the things."""
    head, schema = table.head, composer.schema
    if (
        table.yes_no
        or table.aggregates
        or head.distinct
        or table.order
        or is_single(composer, head.closed)
    ):
        return False
    figures = all(
        k.path != SELF and not composer.reach(k.path, head.sorts) & ~schema.ordered
        for k in table.columns
    )
    return (
        figures or (len(table.columns) > 1 and not _tells_who(composer, table))
    ) and composer.world.paths.is_named(head.sorts)


def _tells_who(composer: Composer, table: Table) -> bool:
    """Whether some column is the thing itself, its name or its key."""
    schema, kinds = composer.schema, composer.world.kinds
    naming = composer.world.paths.naming(table.head.sorts)
    return any(
        column.path == SELF
        or column.path.options[0] in naming.options
        or column.path.length > 1
        or schema.range(column.path) & kinds.identifiers
        for column in table.columns
    )


def mentions_of(parse: Parse, leaf: Leaf) -> Iterator[Mention]:
    words, schema = parse.scan.sentence.words(leaf.start, leaf.end), parse.composer.schema
    if leaf.category == "name":
        for term in (t for k in find(leaf.value.things, OneOf) for t in k.terms[:5]):
            if isinstance(term, Literal):
                yield Mention(words, term, "value", next(schema.terms(leaf.value.sorts), None))
            else:
                yield Mention(words, term, "entity")
    elif isinstance(leaf, WordLeaf):
        for usage in leaf.usages[:6]:
            sense = usage.entry.sense
            yield from (Mention(words, Iri(s.property), "property") for s in sense.relation.steps)
            if not sense.relation:
                yield from (Mention(words, Iri(iri), "class") for iri in sense.start_classes)
