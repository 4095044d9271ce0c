"""The figures of a run, for all questions, by language and by route."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, harmonic_mean

from ..kg.pairs.question_record import Record
from .answer_metrics import CLAIMS, Turn, cell_f1, cell_sets, is_correct, nearly_same_answer
from .query_metrics import has_prefix_mismatch, nearly_same_query, token_f1

# None where a group has no question to which a figure applies.
Figures = dict[str, float | None]

# What a model replies in place of a query that it cannot write.
_DECLINE = "UNANSWERABLE"
_CONFIDENCES = (0, 0.8, 0.85, 0.9, 0.95, 0.98)


@dataclass(frozen=True)
class Outcome:
    question: Record
    turn: Turn

    @cached_property
    def correct(self) -> bool:
        return is_correct(self.question, self.turn)

    @cached_property
    def within_one_click(self) -> bool:
        """Whether it is right, or one of the choices that it offers is."""
        picks = self.turn.get("picks") or ()
        return self.correct or any(is_correct(self.question, pick) for pick in picks)

    @cached_property
    def cells(self) -> tuple[int, int, int]:
        """How many cells are right, given and wanted."""
        gold, given = cell_sets(self.question, self.turn)
        return len(gold & given), len(given), len(gold)

    @property
    def claims(self) -> bool:
        return self.turn.get("status") in CLAIMS

    @property
    def executes(self) -> bool:
        return self.claims or bool(self.turn.get("executes"))

    @property
    def query(self) -> str | None:
        return last_query(self.turn)


def last_query(turn: Turn) -> str | None:
    """The query behind the answer, or else the last one tried."""
    tried = [attempt["sparql"] for attempt in turn.get("attempts") or ()]
    queries = [text for text in (*tried, turn.get("sparql")) if text and text != _DECLINE]
    return queries[-1] if queries else None


def figures_by_group(outcomes: Sequence[Outcome]) -> dict[str, Figures]:
    """Questions that the graph cannot answer form a group of their own, apart from languages."""
    groups: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        language = outcome.question.language or outcome.turn.get("language") or "unknown"
        kind = "unanswerable" if outcome.question.answer is None else language
        for name in (kind, f"route:{outcome.turn.get('route') or 'none'}"):
            groups.setdefault(name, []).append(outcome)
    names = sorted(groups, key=lambda name: (name.startswith("route:"), name))
    return {"all": figures(outcomes)} | {name: figures(groups[name]) for name in names}


def figures(outcomes: Sequence[Outcome]) -> Figures:
    times = sorted(outcome.turn.get("elapsed_ms", 0) for outcome in outcomes)
    return {
        "n": len(outcomes),
        "correct": _mean(outcome.correct for outcome in outcomes),
        "f1": _mean(cell_f1(outcome.question, outcome.turn) for outcome in outcomes),
        "answered": _mean(outcome.claims for outcome in outcomes),
        "precision": _mean(outcome.correct for outcome in outcomes if outcome.claims),
        "asked_back": _mean(outcome.turn.get("status") == "clarify" for outcome in outcomes),
        "one_click": _mean(outcome.within_one_click for outcome in outcomes),
        "p50_ms": times[len(times) // 2],
        "p95_ms": times[len(times) * 95 // 100],
        **_exygen(outcomes),
        **_qald([outcome.cells for outcome in outcomes]),
    }


def precision_by_confidence(outcomes: Sequence[Outcome]) -> dict[str, Figures]:
    """What would be left if only the grammar's answers from some confidence up were shown."""
    rated = [o for o in outcomes if o.claims and o.turn.get("confidence") is not None]
    rows: dict[str, Figures] = {}
    for least in _CONFIDENCES if rated else ():
        kept = [outcome for outcome in rated if outcome.turn["confidence"] >= least]
        rows[f"confidence from {least:g}"] = {
            "n": len(kept),
            "coverage": len(kept) / len(outcomes),
            "precision": _mean(outcome.correct for outcome in kept),
            "expected": _mean(outcome.turn["confidence"] for outcome in kept),
        }
    return rows


def _exygen(outcomes: Sequence[Outcome]) -> Figures:
    written = [(outcome, query) for outcome in outcomes if (query := outcome.query)]
    compared = [(o, gold, query) for o, query in written if (gold := o.question.sparql)]
    overlaps = [(outcome.executes, token_f1(gold, query)) for outcome, gold, query in compared]
    answerable = [outcome for outcome in outcomes if outcome.question.answer is not None]
    return {
        "queries": len(written),
        "Executability": _mean(outcome.executes for outcome, _ in written),
        "EM-RelEx": _mean(nearly_same_answer(o.question, o.turn) for o in answerable),
        "EM-RelQ": _mean(nearly_same_query(gold, query) for _, gold, query in compared),
        "F1": _mean(overlap for _, overlap in overlaps),
        "F1-succ": _mean(overlap for executes, overlap in overlaps if executes),
        "F1-fail": _mean(overlap for executes, overlap in overlaps if not executes),
        "PrefMis": _mean(has_prefix_mismatch(query) for _, query in written),
    }


def _qald(counts: Sequence[tuple[int, int, int]]) -> Figures:
    micro = _precision_and_recall(*map(sum, zip(*counts, strict=True)))
    each = [_precision_and_recall(*count) for count in counts]
    return {
        "micro-P": micro[0],
        "micro-R": micro[1],
        "micro-F1": float(harmonic_mean(micro)),
        "macro-P": fmean(precision for precision, _ in each),
        "macro-R": fmean(recall for _, recall in each),
        "macro-F1": fmean(map(harmonic_mean, each)),
    }


def _precision_and_recall(right: int, given: int, wanted: int) -> tuple[float, float]:
    if not given or not wanted:
        return (1.0, 1.0) if given == wanted else (0.0, 0.0)
    return right / given, right / wanted


def _mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return fmean(listed) if listed else None
