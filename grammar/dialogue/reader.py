"""Understanding one message in one language, sentence by sentence."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from ...kg.rdf.terms import Iri, Literal, Term
from ...kg.stores.graph import Graph
from ...kg.support.folding import fold
from ..composition.composer import Composer
from ..composition.phrases import Table
from ..composition.word_index import WordIndex
from ..composition.world import World
from ..costs import Features
from ..language.tokens import sentences, tokenize
from ..meaning.questions import Meaning
from ..parsing.open_senses import OpenVocabulary
from ..parsing.open_words import OpenLeaf
from ..parsing.scanner import Scan, Scanner
from ..parsing.sentence import Parse, parse_sentence
from ..ranking.choosing import Choice, Chooser, mentions_of
from ..ranking.diagnosis import asks_to_write, diagnose, small_talk
from ..ranking.model import Rating, rests_on_a_guess, worth_offering
from ..ranking.probing import Prober
from ..ranking.ranker import Option, finding_of, options_of, ratings_of
from ..understanding import Context, Guess, Mention, Outcome, Reading, Understanding
from .asides import split_asides
from .context import after_declining, after_reading, table_to_build_on
from .picks import after_asking, picked_words
from .referents import dangling_phrase, pronoun_in, stands_alone

# Longer sentences are left to the model; parsing one would take seconds.
MAX_WORDS = 120
_MAX_SENTENCES = 5
_MAX_CHOICES = 3
_NO_QUESTIONS = (Outcome.GREETING, Outcome.THANKS, Outcome.HELP, Outcome.WRITE_REQUEST)


@dataclass(frozen=True)
class Lexicon:
    """All that one language's words can mean in one graph."""

    words: WordIndex
    # The senses of words that `words` lacks; with none, such a word blocks every reading.
    vocabulary: OpenVocabulary | None = None
    # Gives the words with those that pairs teach about a sentence, or None if they teach nothing.
    learned: Callable[[Scan], WordIndex | None] | None = None
    # Puts a meaning into words; with none, there are no choices.
    paraphrase: Callable[[Meaning], str] | None = None


@dataclass(frozen=True)
class Unwanted:
    """A reading that someone has turned down."""

    # If given, the other readings must take these words of the message for something else.
    words: str = ""
    # The query that was shown, where that need not be the best reading's.
    sparql: str | None = None


class Reader:
    def __init__(self, graph: Graph, world: World, lexicon: Lexicon, context: Context) -> None:
        self._graph, self._world, self._lexicon, self._context = graph, world, lexicon, context
        self._pack, self._language = lexicon.words.pack, lexicon.words.pack.language
        self.prober = Prober(graph, world.names)
        self.parses: list[Parse] = []
        # Every reading of the message, and the ratings of those that can matter.
        self.options: list[Option] = []
        self.ratings: list[Rating] = []
        self._earlier: list[Reading] = []
        self._set_aside: list[Guess] = []

    def read(self, text: str, instead_of: Unwanted | None = None) -> Understanding:
        """With `instead_of`, other readings are offered, however sure the best one is."""
        others = instead_of is not None
        if outcome := small_talk(text, self._pack):
            return self._without_reading(outcome)
        if len(sentences(text)) > _MAX_SENTENCES or len(tokenize(text)) > MAX_WORDS:
            return self._without_reading(Outcome.NO_PARSE)
        parts, asides = split_asides(text, self._pack, lambda part: self._scan(part)[1])
        if not parts:
            return self._without_reading(Outcome.NO_PARSE)
        self._set_aside = [Guess("aside", aside, "") for aside in asides]
        self.options = self._in_turn(parts, others)
        if not self.options and len(parts) > 1:
            self._earlier = []
            self.options = self._in_turn([" ".join(parts)], others)
        self.ratings = ratings_of(self.options, self.prober)
        best = self.ratings[0] if self.ratings else None
        # "Add their prices" edits the last question; "add a price" would edit the graph.
        if any(asks_to_write(part, self._pack) for part in parts) and not (
            best and self.choices(best.position)[0].reading.follow_up
        ):
            return self._without_reading(Outcome.WRITE_REQUEST)
        if instead_of is not None:
            return self._asking(text, self._others(instead_of), [])
        if words := self._without_referent():
            return self._without_reading(Outcome.NO_REFERENT, (words,))
        if best and (best.sure or self._is_in_these_words(best, text)):
            choices = self.choices(best.position, best.confidence)
            if not self._is_fruitless_guess(best.position, choices):
                return self._answering(choices)
        offered = self._readings(worth_offering(self.ratings))
        return self._asking(text, offered, self._readings(self.ratings[:_MAX_CHOICES]))

    def choices(
        self, position: int, confidence: float = 0.0, *, all_namesakes: bool = False
    ) -> list[Choice]:
        """The option at a position as a reading, or as one for each of several namesakes."""
        option = self.options[position]
        chooser = Chooser(self._graph, option.parse, self.prober, self._context.get("chosen", []))
        return [
            replace(choice, reading=self._joined(choice.reading, confidence))
            for choice in chooser.choices(option.candidate, all_namesakes=all_namesakes)
        ]

    def mentions(self) -> tuple[Mention, ...]:
        """Every meaning of each word that was read, the likeliest first."""
        mentions: list[Mention] = []
        for parse in self.parses[-1:]:
            known = (leaf for leaf in parse.scan.leaves if not isinstance(leaf, OpenLeaf))
            leaves = sorted(known, key=lambda leaf: leaf.cost)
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

    def _is_in_these_words(self, rating: Rating, text: str) -> bool:
        """To offer the user's own question as a choice would be no question back."""
        option, paraphrase = self.options[rating.position], self._lexicon.paraphrase
        if not paraphrase or rests_on_a_guess(option.features):
            return False
        return fold(paraphrase(option.candidate.table.meaning)) == fold(text)

    def _is_fruitless_guess(self, position: int, choices: list[Choice]) -> bool:
        """A link that the reply would call a guess must find something, however well it ranks."""
        kinds = {guess.kind for choice in choices for guess in choice.reading.guesses}
        if len(choices) > 1 or kinds.isdisjoint(("link", "unspoken_link")):
            return False
        return finding_of(self.prober, self.options[position].parse, choices[0].table).nothing

    def _scan(
        self, text: str, last: Table | None = None, rows: tuple[Iri, ...] = ()
    ) -> tuple[Composer, Scan]:
        composer = Composer(self._world, self._lexicon.words, last, rows)
        return composer, Scanner(composer, text).scan()

    def _parse(self, text: str, last: Table | None, *, continues: bool, thorough: bool) -> Parse:
        rows = () if continues else tuple(map(Iri, self._context.get("rows", ())))
        composer, scan = self._scan(text, last, rows)
        if last and not continues and stands_alone(scan):
            return self._parse(text, None, continues=False, thorough=thorough)
        if self._lexicon.learned and (words := self._lexicon.learned(scan)):
            composer = Composer(self._world, words, last, rows)
            scan = Scanner(composer, text).scan()
        vocabulary, picked = self._lexicon.vocabulary, picked_words(self._context)
        self.parses.append(
            parse_sentence(
                composer, scan, vocabulary, picked, continues=continues, thorough=thorough
            )
        )
        return self.parses[-1]

    def _in_turn(self, parts: list[str], thorough: bool) -> list[Option]:
        """Each sentence edits the best reading of the one before."""
        last, shared = table_to_build_on(self._world, self._context), Features()
        for position, part in enumerate(parts, 1):
            continues = bool(self._earlier)
            parse = self._parse(part, last, continues=continues, thorough=thorough)
            self.options = options_of(parse, shared)
            for option in self.options if continues else ():
                if not option.candidate.follow_up:
                    option.features["unexplained.sentence"] = 1.0
            # It may be meant to build on the question that got no answer, so it is only offered.
            for option in self.options if self._context.get("unanswered") and not continues else ():
                if option.candidate.follow_up:
                    option.features["unexplained.unanswered_before"] = 1.0
            if position == len(parts):
                break
            if not self.options:
                shared = shared | {"unexplained.unread_sentence": 1.0}
                continue
            best = ratings_of(self.options, self.prober)[0].position
            choice, *namesakes = self.choices(best)
            last, self._earlier = choice.table, [choice.reading]
            shared = _carried_on(self.options[best].features, among_namesakes=bool(namesakes))
        return self.options

    def _without_referent(self) -> str | None:
        """Words that point back at nothing. To read them as "all" would answer something else."""
        parse = self.parses[0]
        is_lost = parse.composer.last is None and not (self.options or parse.scan.unknown)
        return dangling_phrase(parse.composer, parse.scan) or (
            pronoun_in(parse.scan) if is_lost else None
        )

    def _joined(self, reading: Reading, confidence: float) -> Reading:
        for first in self._earlier:
            reading = replace(
                reading,
                written=first.written and reading.written,
                guesses=first.guesses + reading.guesses,
                mentions=first.mentions + reading.mentions,
                follow_up=first.follow_up,
            )
        guesses = tuple(dict.fromkeys((*reading.guesses, *self._set_aside)))
        return replace(reading, guesses=guesses, confidence=confidence)

    def _answering(self, choices: list[Choice]) -> Understanding:
        language, reading = self._language, choices[0].reading
        if len(choices) > 1:
            context = after_asking(after_declining(self._context), language, choices, "")
            options = tuple(choice.reading for choice in choices)
            return Understanding(
                language, Outcome.AMBIGUOUS, None, options, (), reading.mentions, context
            )
        context = after_reading(self._context, language, choices[0])
        return Understanding(language, Outcome.READING, reading, (), (), reading.mentions, context)

    def _asking(
        self, text: str, offered: Iterable[Choice], best: Iterable[Choice]
    ) -> Understanding:
        """With nothing worth offering, the message is declined. `best` are then the hints."""
        choices = self._worded(offered)
        hints = tuple(choice.reading for choice in choices or self._worded(best))
        declined = replace(self._without_reading(*diagnose(self.parses[-1])), readings=hints)
        if not choices:
            return declined
        context = after_asking(declined.context, self._language, choices, text)
        return replace(declined, outcome=Outcome.UNSURE, choices=hints, context=context)

    def _readings(self, ratings: Iterable[Rating]) -> Iterator[Choice]:
        for rating in ratings:
            yield from self.choices(rating.position, rating.confidence)

    def _others(self, unwanted: Unwanted) -> Iterator[Choice]:
        rated = {rating.position: rating.confidence for rating in self.ratings}
        rated |= {at: 0.0 for at in range(len(self.options)) if at not in rated}
        choices = [
            choice
            for at, confidence in rated.items()
            for choice in self.choices(at, confidence, all_namesakes=True)
        ]
        shown = choices if unwanted.sparql is None else []
        shown = shown[:1] + [it for it in choices if it.reading.sparql == unwanted.sparql]
        taken = _meant_by(unwanted.words, (shown or choices)[0]) if choices else set()
        # Another tree may have the very words of the one that was turned down.
        paraphrase = self._lexicon.paraphrase or repr
        turned_down = {(paraphrase(it.reading.meaning), it.entity) for it in shown}
        for choice in choices:
            meant = _meant_by(unwanted.words, choice)
            differs = not unwanted.words or (meant and meant != taken)
            if differs and (paraphrase(choice.reading.meaning), choice.entity) not in turned_down:
                yield choice

    def _worded(self, choices: Iterable[Choice]) -> list[Choice]:
        """The first few that read differently, each with its words."""
        worded: dict[str, Choice] = {}
        if paraphrase := self._lexicon.paraphrase:
            for choice in choices:
                question, which = paraphrase(choice.reading.meaning), choice.reading.distinction
                question = question if which in question else f"{question} ({which})"
                reading = replace(choice.reading, question=question, distinction=question)
                worded.setdefault(question, replace(choice, reading=reading))
                if len(worded) == _MAX_CHOICES:
                    break
        return list(worded.values())

    def _without_reading(self, outcome: Outcome, words: tuple[str, ...] = ()) -> Understanding:
        context = self._context if outcome in _NO_QUESTIONS else after_declining(self._context)
        return Understanding(self._language, outcome, None, (), words, self.mentions(), context)


def _meant_by(words: str, choice: Choice) -> set[Term]:
    typed = set(fold(words).split())
    return {m.term for m in choice.reading.mentions if typed & set(fold(m.words).split())}


def _carried_on(features: Features, *, among_namesakes: bool) -> Features:
    """What counts of an earlier sentence: how it was read, but not what its answer would be."""
    own = ("shape.", "says.", "tree.", "answer.", "reading.")
    kept = {name: amount for name, amount in features.items() if not name.startswith(own)}
    if among_namesakes:
        kept["unexplained.namesake"] = 1.0
    return kept | {"reading.later_sentence": 1.0}
