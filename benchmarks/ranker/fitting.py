"""Fitting the weights to cases. Only questions and their answers are needed, no gold query."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress

import numpy
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from lexygen.grammar.costs import Features, prior_cost
from lexygen.grammar.ranking.model import (
    Weights,
    emptiness,
    evidence,
    rests_on_a_guess,
    rivals_in_reach,
)

from .cases import Case

FOLDS = 5
# How firmly each weight is held at its prior, and the calibrator's at zero.
RANKER_PENALTY, CALIBRATOR_PENALTY = 25.0, 25.0
# A template or a word class that only a graph or two call for would be fitted to those graphs.
_LEAST_GRAPHS = 4
_NEEDS_GRAPHS = ("template.", "action.", "says.", "skipped.", "shape.")
# The calibrator did better across graphs when it saw these only through the ranker's cost.
_RANKER_ONLY = ("template.", "action.", "says.", "skipped.")
# How many columns a benchmark wants is its own convention, and so is leaving out counts of 0.
# These features get no weight.
_WIDTH, _WITHOUT_ZEROS = "tree.columns", "table.without_empty"
_OUT_OF_THE_CONTEST = 30.0
_CALIBRATED_RIVALS = 4
# The calibrator's own inputs are few and well attested, so they are held less firmly.
_OWN_INPUTS, _OWN_INPUT_SCALE = ("bias", "rivals.", "ranker.", "result."), 5.0

Weighted = Sequence[tuple[Case, float]]


def fold_of(graph: str) -> int:
    return zlib.crc32(graph.encode()) % FOLDS


def fit(cases: Weighted) -> tuple[Weights, list[Weights]]:
    """The weights from all cases, and for each fold those from the other folds' graphs.

    The calibrator learns from rankings of graphs that the ranker had not seen, as a user's is.
    """
    names = _attested(case for case, _ in cases)
    apart = [[one for one in cases if fold_of(one[0].graph) != fold] for fold in range(FOLDS)]
    rankers = [_ranker(others, names) for others in apart]
    rows = [
        (fold_of(case.graph), found, right, weight)
        for case, weight in cases
        for found, right in _calibration_rows(case, rankers[fold_of(case.graph)], names)
    ]
    by_fold = [
        replace(ranker, calibrator=_calibrator([row[1:] for row in rows if row[0] != fold]))
        for fold, ranker in enumerate(rankers)
    ]
    return replace(_ranker(cases, names), calibrator=_calibrator([r[1:] for r in rows])), by_fold


def _attested(cases: Iterable[Case]) -> set[str]:
    graphs = defaultdict(set)
    for case in cases:
        for name in set[str]().union(*case.features):
            graphs[name].add(case.graph)
    return {
        name
        for name, seen in graphs.items()
        if len(seen) >= _LEAST_GRAPHS or not name.startswith(_NEEDS_GRAPHS)
        if not name.startswith((_WIDTH, _WITHOUT_ZEROS))
    }


def _ranker(cases: Weighted, names: set[str]) -> Weights:
    """Makes the right readings of each question together as likely as can be."""
    cases = [(case, weight) for case, weight in cases if _can_teach(case)]
    readings = [features for case, _ in cases for features in case.features]
    vectorizer = DictVectorizer().fit([dict.fromkeys(names, 1.0)])
    table, priors = vectorizer.transform(readings), numpy.array(list(map(prior_cost, readings)))
    fixed = numpy.array(
        [emptiness(*one) for c, _ in cases for one in zip(c.features, c.findings, strict=True)]
    )
    fixed += _OUT_OF_THE_CONTEST * numpy.array([it for case, _ in cases for it in _is_padded(case)])
    right = numpy.array([is_right for case, _ in cases for is_right in case.right])
    sizes, weights = [len(case.right) for case, _ in cases], numpy.array([w for _, w in cases])
    starts = numpy.cumsum([0, *sizes[:-1]])

    def loss(guess: numpy.ndarray) -> tuple[float, numpy.ndarray]:
        scale, learned = guess[0], guess[1:]
        costs = scale * priors + table @ learned + fixed
        odds = numpy.exp(numpy.repeat(numpy.minimum.reduceat(costs, starts), sizes) - costs) + 1e-30
        total, of_right = (numpy.add.reduceat(it, starts) for it in (odds, odds * right))
        slope = odds * right / numpy.repeat(of_right, sizes) - odds / numpy.repeat(total, sizes)
        slope *= numpy.repeat(weights, sizes)
        value = weights @ numpy.log(total / of_right) + RANKER_PENALTY * learned @ learned / 2
        return value, numpy.append(slope @ priors, table.T @ slope + RANKER_PENALTY * learned)

    start = numpy.append(3.0, numpy.zeros(table.shape[1]))
    best = minimize(loss, start, jac=True, method="L-BFGS-B").x
    return Weights(round(float(best[0]), 3), _named(vectorizer, best[1:]), {})


def _can_teach(case: Case) -> bool:
    right = compress(case.features, case.right)
    return not all(case.right) and any(_WITHOUT_ZEROS not in features for features in right)


def _is_padded(case: Case) -> list[bool]:
    """Scoring forgives extra columns, from which the ranker must not learn to add them."""
    widths = [features.get(_WIDTH, 0) for features in case.features]
    least = min(width for width, right in zip(widths, case.right, strict=True) if right)
    return [right and width > least for width, right in zip(widths, case.right, strict=True)]


def _calibration_rows(case: Case, ranker: Weights, names: set[str]) -> list[tuple[Features, bool]]:
    """Readings that find nothing are left out: see the fixed weights in model.py."""
    if not case.features:
        return []
    rivals = rivals_in_reach(case.features, case.findings.__getitem__, ranker)
    return [
        (
            {
                name: amount
                for name, amount in evidence(rival, rivals).items()
                if (name in names or name not in rival.features)
                and not name.startswith(_RANKER_ONLY)
            },
            case.right[rival.position],
        )
        for rival in rivals[:_CALIBRATED_RIVALS]
        if not case.findings[rival.position].nothing
        or (case.right[rival.position] and not rests_on_a_guess(rival.features))
    ]


def _calibrator(rows: Sequence[tuple[Features, bool, float]]) -> Features:
    found, right, weights = zip(*rows, strict=True)
    vectorizer = DictVectorizer()
    table = vectorizer.fit_transform(found)
    scales = numpy.array(
        [_OWN_INPUT_SCALE if n.startswith(_OWN_INPUTS) else 1 for n in vectorizer.feature_names_]
    )
    model = LogisticRegression(C=1 / CALIBRATOR_PENALTY, fit_intercept=False, max_iter=2000)
    model.fit(table.multiply(scales).tocsr(), right, sample_weight=weights)
    return _named(vectorizer, model.coef_[0] * scales)


def _named(vectorizer: DictVectorizer, weights: numpy.ndarray) -> Features:
    named = zip(vectorizer.feature_names_, weights.round(3).tolist(), strict=True)
    return {name: weight for name, weight in named if weight}
