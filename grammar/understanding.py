"""What the grammar makes of one message."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from ..kg.rdf.terms import Term
from .meaning.questions import Meaning

# Plain JSON data that the caller keeps from one turn of a conversation to the next.
Context = dict[str, Any]


class Outcome(StrEnum):
    READING = "reading"
    AMBIGUOUS = "ambiguous"  # `choices` holds one sure reading for each of several namesakes
    UNSURE = "unsure"  # `choices` holds the likeliest readings, of which none is sure
    GREETING = "greeting"
    THANKS = "thanks"
    HELP = "help"
    WRITE_REQUEST = "write_request"
    UNKNOWN_NAME = "unknown_name"  # `words` holds a name that the graph lacks
    NOT_RECORDED = "not_recorded"  # `words` are known words that this graph has no term for
    UNKNOWN_WORDS = "unknown_words"
    NO_REFERENT = "no_referent"  # `words` point back, and there is nothing to point at
    NO_PARSE = "no_parse"  # every word is known, but they do not fit together


@dataclass(frozen=True, slots=True)
class Mention:
    """Words of the message, and the class, property, entity or value that they stand for."""

    words: str
    term: Term
    kind: str  # class, property, entity or value
    # For a value, the property that holds it.
    property: str | None = None


@dataclass(frozen=True, slots=True)
class Guess:
    """`words` were taken as `taken_as`, which the reply must say."""

    # typo, name (one of several, or a part of one), similar, unit, link, unspoken_link,
    # left_out (a word that was passed over) or aside (small talk)
    kind: str
    words: str
    taken_as: str
    # For `similar`, the class or property.
    term: str = field(default="", compare=False)


@dataclass(frozen=True, slots=True)
class Reading:
    meaning: Meaning
    sparql: str
    # Whether every content word came from a written entry.
    written: bool = False
    guesses: tuple[Guess, ...] = ()
    mentions: tuple[Mention, ...] = ()
    # Whether it builds on the last turn.
    follow_up: bool = False
    # Among choices: what tells this one apart. Sent as the next message, it picks this reading.
    distinction: str = ""
    # For "tell me about X": the rows are X's properties and values.
    describes: bool = False
    # The probability that it is what was asked.
    confidence: float = 1.0
    # The reading as a question, for those in `choices` and `readings`.
    question: str = ""
    # If the user picked it among choices: the message that the choices were offered for.
    picked_for: str = ""


@dataclass(frozen=True, slots=True)
class Understanding:
    language: str
    outcome: Outcome
    reading: Reading | None = None
    choices: tuple[Reading, ...] = ()
    words: tuple[str, ...] = ()
    # Everything recognised in the message, even when no reading was found.
    mentions: tuple[Mention, ...] = ()
    # The context for the next turn. A declined turn only notes that it got no answer.
    context: Context = field(default_factory=dict)
    # With no sure reading: the best ones, even those too doubtful to offer. Hints for a model.
    readings: tuple[Reading, ...] = ()
