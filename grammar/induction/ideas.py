"""What the names of a schema say, in no particular language."""

from dataclasses import dataclass, field

from ..language.entry import Entry
from ..language.pack import LANGUAGES
from ..meaning.paths import NO_PATH, Path


@dataclass(frozen=True, slots=True)
class Idea:
    """A concept that a class or a relation stands for."""

    concept: str
    doubt: float
    relation: Path = NO_PATH
    classes: tuple[str, ...] = ()
    # With a modifier, the two concepts name the term together: birth and date.
    modifier: str = ""
    # If only some of its words apply: owners, values, predicates, verbs, adjectives, flags,
    # prepositions.
    only: str = ""


@dataclass
class Analysis:
    own: list[Entry] = field(default_factory=list)
    ideas: list[Idea] = field(default_factory=list)
    units: dict[str, str] = field(default_factory=dict)
    # Properties such as "oldest building".
    superlatives: set[str] = field(default_factory=set)
    scales: dict[str, int] = field(default_factory=dict)
    # The language that most of the schema is written in.
    language: str = LANGUAGES[0]
