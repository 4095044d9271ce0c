"""The variants of the settings that each experiment of `lexygen eval` compares."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ...exygen import Method
from ...exygen.method import ADDITIONS
from ...grammar.language.entry import Entry, Frame
from ...kg.errors import LexygenError
from ..config.settings import Settings

Variants = dict[str, Settings]

# Section 4.4 of the EXYGEN paper.
CONTEXTS = (
    *("none", "void", "shex", "triples", "pairs"),
    *("void+shex", "void+triples", "shex+triples", "void+shex+triples"),
    *("shex+pairs", "void+shex+pairs", "void+triples+pairs", "shex+triples+pairs"),
    "void+shex+triples+pairs",
)
STEPS = 10


def method_of(settings: Settings) -> Method:
    return settings.method or Method.of(settings.retrieval)


def _contexts(settings: Settings, entries: Sequence[Entry]) -> Variants:
    method = method_of(settings)
    return {name: _model_alone(settings, method.only(*name.split("+"))) for name in CONTEXTS}


def _additions(settings: Settings, entries: Sequence[Entry]) -> Variants:
    method = method_of(settings)
    methods = {f"without {addition}": method.without(addition) for addition in ADDITIONS}
    methods = {"Lexygen": method, **methods, "plain": method.plain()}
    return {name: _model_alone(settings, method) for name, method in methods.items()}


def _incremental(settings: Settings, entries: Sequence[Entry]) -> Variants:
    most = max(Counter(entry.language for entry in _written(entries)).values())
    counts = sorted({round(most * step / STEPS) for step in range(STEPS + 1)})
    return {f"{n} entries": _grammar_alone(settings, partial(_first, n)) for n in counts}


def _frames(settings: Settings, entries: Sequence[Entry]) -> Variants:
    used = {entry.frame for entry in _written(entries)}
    return {"all frames": _grammar_alone(settings, list)} | {
        f"without {frame}": _grammar_alone(settings, partial(_not_of, frame))
        for frame in Frame
        if frame in used
    }


def _model_alone(settings: Settings, method: Method) -> Settings:
    if settings.llm == "none":
        raise LexygenError("This experiment needs a model. Pass --llm with local or a URL.")
    return replace(settings, method=method, routes=frozenset({"llm"}))


def _grammar_alone(settings: Settings, keep: Callable[[list[Entry]], list[Entry]]) -> Settings:
    return replace(settings, entry_filter=keep, routes=frozenset({"grammar"}))


def _written(entries: Sequence[Entry]) -> Sequence[Entry]:
    if not entries:
        raise LexygenError("This experiment varies a written lexicon. Pass one with --lexicon.")
    return entries


def _first(count: int, entries: list[Entry]) -> list[Entry]:
    """Of each language."""
    languages = dict.fromkeys(entry.language for entry in entries)
    spoken = ([entry for entry in entries if entry.language == code] for code in languages)
    return [entry for group in spoken for entry in group[:count]]


def _not_of(frame: Frame, entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.frame is not frame]


EXPERIMENTS: dict[str, Callable[[Settings, Sequence[Entry]], Variants]] = {
    "contexts": _contexts,
    "additions": _additions,
    "incremental": _incremental,
    "frames": _frames,
}
