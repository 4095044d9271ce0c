"""How well weights do on cases: the right reading's rank, the causes of misses, and calibration."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from lexygen.grammar.ranking.model import SURE, Weights, emptiness, rate, worth_offering

from .cases import Case

_COLUMNS = (
    *("n", "best 1", "best 3", "best 20", "correct", "precision", "one click"),
    *("wrong choice", "no word", "no name", "no construction"),
)
_BINS = (0.0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 1.001)


@dataclass(frozen=True)
class Rated:
    case: Case
    # The place of the first right reading, from 1; 0 if there is none.
    rank: int
    confidence: float
    answers: bool
    is_right: bool
    one_click: bool


def rated(case: Case, weights: Weights) -> Rated:
    ratings = rate(case.features, case.findings.__getitem__, weights)
    costs = [
        weights.cost(features) + emptiness(features, finding)
        for features, finding in zip(case.features, case.findings, strict=True)
    ]
    by_cost = sorted(range(len(costs)), key=costs.__getitem__)
    order = dict.fromkeys([*(rating.position for rating in ratings), *by_cost])
    rank = next((place for place, at in enumerate(order, 1) if case.right[at]), 0)
    answers = bool(ratings) and ratings[0].sure
    offered = ratings[:1] if answers else worth_offering(ratings)
    one_click = any(case.right[rating.position] for rating in offered)
    confidence = ratings[0].confidence if ratings else 0.0
    return Rated(case, rank, confidence, answers, rank == 1, one_click)


def table(sets: Mapping[str, Sequence[Rated]]) -> str:
    """Precision is over all questions; the other figures are shares of the answerable ones."""
    lines = [["set", *_COLUMNS], ["---", *["--:"] * len(_COLUMNS)]]
    for name, found in sets.items():
        asked = [one for one in found if one.case.question.answer is not None]
        causes = Counter(
            "choice" if one.rank else one.case.obstacle for one in asked if one.rank != 1
        )
        shares = [
            *(_share(0 < one.rank <= best for one in asked) for best in (1, 3, 20)),
            _share(one.answers and one.is_right for one in asked),
            _share(one.is_right for one in found if one.answers),
            _share(one.one_click for one in asked),
            *(
                f"{causes[c] / max(1, len(asked)):.2f}"
                for c in ("choice", "word", "name", "construction")
            ),
        ]
        lines.append([name, str(len(found)), *shares])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _share(flags: Iterable[bool]) -> str:
    listed = list(flags)
    return f"{fmean(listed):.2f}" if listed else "–"


def calibration(found: Iterable[Rated]) -> list[tuple[float, float, int]]:
    """For each band of confidence in the best reading: its mean, the share right, and how many."""
    best = [one for one in found if one.case.features]
    bands = ([o for o in best if low <= o.confidence < high] for low, high in pairwise(_BINS))
    return [
        (fmean(one.confidence for one in band), fmean(one.is_right for one in band), len(band))
        for band in bands
        if band
    ]


def draw_calibration(found: Iterable[Rated], file: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5, 4.2), layout="constrained")
    axes = figure.subplots()
    said, right, counts = zip(*calibration(found), strict=True)
    errors = [1.96 * (p * (1 - p) / n) ** 0.5 for p, n in zip(right, counts, strict=True)]
    axes.plot([0, 1], [0, 1], color="0.7", linestyle="--", label="perfect calibration")
    axes.axvspan(SURE, 1, color="0.93", label="answered outright")
    axes.errorbar(said, right, errors, marker="o", capsize=3, label="measured, with 95% interval")
    axes.set(
        xlim=(0, 1), ylim=(0, 1), xlabel="Confidence in the best reading", ylabel="Share right"
    )
    axes.legend(loc="upper left", frameon=False)
    figure.savefig(file, dpi=110)
