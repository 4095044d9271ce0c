"""Understanding one message in one language, sentence by sentence."""

from dataclasses import replace

from ...kg.rdf.terms import Iri, Literal
from ...kg.stores.graph import Graph
from ..composition.composer import Composer
from ..composition.word_index import WordIndex
from ..composition.world import World
from ..language.tokens import sentences, tokenize
from ..parsing.sentence import Parse, parse_sentence
from ..ranking.choosing import Choice, Chooser, mentions_of
from ..ranking.diagnosis import asks_to_write, diagnose, small_talk
from ..understanding import Context, Mention, Outcome, Understanding
from .context import after_asking, after_reading, last_table

# Longer sentences are left to the model; parsing one would take seconds.
MAX_WORDS = 120
_MAX_SENTENCES = 5


class Reader:
    def __init__(self, graph: Graph, world: World, words: WordIndex, context: Context) -> None:
        self._graph, self._world, self._words, self._context = graph, world, words, context
        self._language = words.pack.language
        self.parses: list[Parse] = []

    def read(self, text: str) -> Understanding:
        pack = self._words.pack
        if outcome := small_talk(text, pack):
            return self._without_reading(outcome)
        parts = [part for part in sentences(text) if not small_talk(part, pack)]
        if not parts or len(parts) > _MAX_SENTENCES or len(tokenize(text)) > MAX_WORDS:
            return self._without_reading(Outcome.NO_PARSE)
        choices = self._in_turn(parts) or (self._in_turn([text]) if len(parts) > 1 else [])
        # "Add their prices" edits the last question; "add a price" would edit the graph.
        if any(asks_to_write(part, pack) for part in parts) and not (
            choices and choices[0].reading.follow_up
        ):
            return self._without_reading(Outcome.WRITE_REQUEST)
        if not choices:
            return self._without_reading(*diagnose(self.parses[-1]))
        reading = choices[0].reading
        if len(choices) > 1:
            context = after_asking(self._context, self._language, choices)
            options = tuple(choice.reading for choice in choices)
            return Understanding(
                self._language, Outcome.AMBIGUOUS, None, options, (), reading.mentions, context
            )
        context = after_reading(self._context, self._language, choices[0])
        return Understanding(
            self._language, Outcome.READING, reading, (), (), reading.mentions, context
        )

    def _in_turn(self, parts: list[str]) -> list[Choice]:
        """Each sentence edits the one before."""
        last = last_table(self._world, self._context)
        rows = tuple(map(Iri, self._context.get("rows", ())))
        choices: list[Choice] = []
        for position, part in enumerate(parts):
            composer = Composer(self._world, self._words, last, () if position else rows)
            self.parses.append(parse_sentence(composer, part, continues=bool(position)))
            earlier = choices
            choices = Chooser(
                self._graph, self.parses[-1], self._context.get("chosen", [])
            ).choose()
            if len(choices) != 1:
                return choices if position == len(parts) - 1 else []
            if earlier:
                first, second = earlier[0].reading, choices[0].reading
                if not second.follow_up:
                    return []
                joined = replace(
                    second,
                    written=first.written and second.written,
                    guesses=first.guesses + second.guesses,
                    mentions=first.mentions + second.mentions,
                    follow_up=first.follow_up,
                )
                choices = [replace(choices[0], reading=joined)]
            last = choices[0].table
        return choices

    def mentions(self) -> tuple[Mention, ...]:
        """Every meaning of each word that was read, the likeliest first."""
        mentions: list[Mention] = []
        for parse in self.parses[-1:]:
            leaves = sorted(parse.scan.leaves, key=lambda leaf: leaf.cost)
            sure = {at for it in leaves if it.cost < 1.0 for at in range(it.start, it.end)}
            for leaf in leaves:
                if leaf.cost < 1.0:
                    mentions += mentions_of(parse, leaf)
                elif leaf.category == "name" and sure.isdisjoint(range(leaf.start, leaf.end)):
                    # A doubtful name is still a condition, if only as a piece of some text.
                    words = parse.scan.sentence.words(leaf.start, leaf.end)
                    found = list(mentions_of(parse, leaf))
                    mentions += found or [Mention(words, Literal(words), "value")]
        return tuple(dict.fromkeys(mentions))

    def _without_reading(self, outcome: Outcome, words: tuple[str, ...] = ()) -> Understanding:
        mentions = self.mentions()
        return Understanding(self._language, outcome, None, (), words, mentions, self._context)
