"""One question with its answer."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal, Self

# Before Python 3.12, pydantic can describe only this one.
from typing_extensions import TypedDict

Status = Literal["answered", "empty", "clarify", "declined", "error"]
Route = Literal["grammar", "example", "llm", "user"]


class Attempt(TypedDict):
    sparql: str
    error: str | None


class LookedUp(TypedDict):
    name: str
    arguments: dict[str, Any]
    result: str


class Backlink(TypedDict):
    """The things that point at a described thing by one property."""

    question: str
    sparql: str
    # The first of them, by IRI.
    labels: dict[str, str]
    total: int | None


class Figure(TypedDict):
    """What the rows are ranked or sorted by, where they do not show it."""

    variable: str
    sparql: str
    # By the IRI in the first column, a cell of SPARQL JSON.
    values: dict[str, dict[str, str]]


@dataclass(frozen=True)
class Details:
    """What a face may show beside the public keys. All text is plain, and must be escaped."""

    # A turn's `text` is `answer`, then the `notes`, then the `suggestions`.
    answer: str = ""
    notes: list[str] = field(default_factory=list)
    suggestions: list[str] = field(default_factory=list)
    # The grammar's reading in words, with the conditions carried over.
    understood: str | None = None
    # A question that this turn's query answers outside its conversation, if one is known.
    stand_alone: str | None = None
    # The number of rows, cut ones included; None if it is not known.
    total: int | None = None
    cut: bool = False
    # Whether the rows are the properties and values of one thing, and that thing's name.
    describes: bool = False
    subject: str = ""
    backlinks: list[Backlink] = field(default_factory=list)
    figure: Figure | None = None
    # By the variable of a computed column: its `kind` of number and its `unit`.
    styles: dict[str, dict[str, Any]] = field(default_factory=dict)
    # Sent as the next message, each picks one reading.
    choices: list[str] = field(default_factory=list)
    confidence: float | None = None
    # If a choice was picked: the question that it was offered for.
    picked_for: str | None = None
    # The conversation as it stands after this turn, and the turn that this one went on from.
    memory: dict[str, Any] | None = field(default=None, repr=False)
    follows: str | None = None
    # Why the turn was declined or failed, as a code.
    reason: str | None = None
    unknown_words: list[str] = field(default_factory=list)
    # Each has `words`, `term`, `kind`, `label` and the graph's `comment` on the term.
    mentions: list[dict[str, str]] = field(default_factory=list)
    # What the model was shown, by index.
    retrieved: dict[str, list[str]] = field(default_factory=dict)
    look_ups: list[LookedUp] = field(default_factory=list)
    # The language of `labels`, if the question was in one without a pack.
    label_language: str | None = None


@dataclass(frozen=True)
class Turn(Mapping[str, Any]):
    """Its keys are also attributes. `dict(turn)` is what `lexygen ask --json` prints."""

    id: Any
    question: str
    language: str
    status: Status
    route: Route | None = None
    text: str = ""
    sparql: str | None = None
    results: dict[str, Any] | None = None
    labels: dict[str, str] = field(default_factory=dict)
    attempts: list[Attempt] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    elapsed_ms: int = 0
    details: Details = field(default_factory=Details, repr=False)

    @property
    def choices(self) -> list[str]:
        """With the status `clarify`, the texts that each pick one reading, best first."""
        return self.details.choices

    @property
    def confidence(self) -> float | None:
        """For the grammar's answer, the probability that it is right."""
        return self.details.confidence

    def __getitem__(self, key: str) -> Any:
        if key not in _KEYS:
            raise KeyError(key)
        return getattr(self, key)

    def __iter__(self) -> Iterator[str]:
        return iter(_KEYS)

    def __len__(self) -> int:
        return len(_KEYS)

    def __str__(self) -> str:
        return self.text

    def to_stored(self) -> dict[str, Any]:
        return {**self, "details": asdict(self.details)}

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Self:
        return cls(**{key: stored[key] for key in _FIELDS}, details=Details(**stored["details"]))


_FIELDS = tuple(each.name for each in fields(Turn) if each.name != "details")
_KEYS = (*_FIELDS, "choices", "confidence")
