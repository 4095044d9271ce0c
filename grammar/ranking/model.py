"""The learned model: from the features of rival readings to the probability that each is right.

A ranker shares the probability out among the rivals. A calibrator then says how likely a reading
is right at all, since often none of them is. `python -m benchmarks.train` fits both.
"""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from ...kg.support.resources import ROOT
from ..costs import PRIORS, Features, prior_cost

WEIGHTS_FILE = ROOT / "grammar" / "ranking" / "weights.json"

# A reading is the answer from this confidence up.
SURE = 0.8
# So is a plain reading from this one up, if it has a clear lead over each other answer.
# Benchmarks often fault such a reading for no more than the columns that it shows.
_SURE_IF_PLAIN = 0.4
# The lead by the ranker, in natural logarithms of odds, or else by the priors alone. The last is
# needed where a word has only a loose sense.
_CLEAR_LEAD, _CLEAR_PRIOR_LEAD, _LEAD_IF_LOOSE = 0.8, 0.14, 3.0
_PLAIN_STRAIN = 0.85
# Choices are offered if together they are this likely, and each is at least the second.
WORTH_ASKING, WORTH_A_CHOICE = 0.15, 0.04

# All in natural logarithms of odds. A rival this far behind cannot matter, and is not run.
_OUT_OF_REACH = 3.5
_MAX_PROBES = 10
_MANY_ROWS = 8
# Benchmarks leave out questions whose answer is empty, so they would teach that nothing is never
# the answer. These are set instead, taking a wrong reading to find nothing four times as often as
# a right one. A "no" tells less, and a guess that finds nothing was seen right once in 28 times.
_FINDS_NOTHING, _SAYS_NO, _GUESS_FINDS_NOTHING = 1.4, 0.4, 3.3
_GUESSES = ("guess.", "open.", "unexplained.")
# A link that any thing has, or an answer of another kind, is wrong too often to count as plain.
_MISFITS = ("link.vacuous", "answer.other_things", "answer.other_than_class")
# No guesses, but an empty result through these is nearly always a misreading.
_LOOSE = ("sense.loose", "noun.of_linked_thing")


class Finding(NamedTuple):
    """What a reading's query returned."""

    # No rows, a count of 0, or a "no".
    nothing: bool = False
    rows: int = 0
    # A digest of each column's values; none if the result was cut.
    columns: frozenset[int] = frozenset()
    # Also those of the columns that can be read off from these.
    tells: frozenset[int] = frozenset()
    # The query failed or ran out of time, so that nothing is known.
    failed: bool = False


class Rating(NamedTuple):
    position: int
    confidence: float
    # Whether it may be given as the answer, with no question back.
    sure: bool
    finding: Finding | None


@dataclass(frozen=True)
class Weights:
    # What a unit of prior cost is worth, and for each feature what was learned on top of that.
    scale: float
    ranker: Features
    calibrator: Features

    def cost(self, features: Features) -> float:
        return sum(
            amount * (self.scale * PRIORS.get(name, 0.0) + self.ranker.get(name, 0.0))
            for name, amount in features.items()
        )

    def log_odds(self, evidence: Features) -> float:
        return sum(amount * self.calibrator.get(name, 0.0) for name, amount in evidence.items())


@cache
def shipped_weights() -> Weights:
    stored = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return Weights(stored["scale"], stored["ranker"], stored["calibrator"])


def rests_on_a_guess(features: Features) -> bool:
    return any(name.startswith(_GUESSES) for name in features)


def _is_doubtful_if_empty(features: Features) -> bool:
    return rests_on_a_guess(features) or any(name.startswith(_LOOSE) for name in features)


def is_plain(features: Features) -> bool:
    """Whether it has a usual construction, and no guess but a typing slip or a known formula."""
    guesses = {name for name in features if name.startswith(_GUESSES)}
    guesses -= {"guess.typo", "guess.forced", "guess.derived"}
    fits = features.keys().isdisjoint(_MISFITS)
    return fits and not guesses and features.get("reading.strain", 0) <= _PLAIN_STRAIN


def is_unexplained(features: Features) -> bool:
    """Whether the reading answers something simpler than what was asked, or something else."""
    return any(name.startswith("unexplained.") for name in features)


def emptiness(features: Features, finding: Finding | None) -> float:
    if finding is None or not finding.nothing:
        return 0.0
    if _is_doubtful_if_empty(features):
        return _GUESS_FINDS_NOTHING
    return _SAYS_NO if "shape.whether" in features else _FINDS_NOTHING


class Rival(NamedTuple):
    position: int
    features: Features
    finding: Finding | None
    cost: float


def rivals_in_reach(
    readings: Sequence[Features], probe: Callable[[int], Finding], weights: Weights
) -> list[Rival]:
    """The readings that can matter, the cheapest first, with what their queries find.

    A plain reading with no rival is not run, since its result would change nothing.
    """
    ranked = sorted((weights.cost(features), at) for at, features in enumerate(readings))
    near = [at for cost, at in ranked if cost < ranked[0][0] + _OUT_OF_REACH]
    if len(near) == 1 and not _is_doubtful_if_empty(readings[near[0]]):
        return [Rival(near[0], readings[near[0]], None, ranked[0][0])]
    rivals: list[Rival] = []
    for cost, at in ranked[:_MAX_PROBES]:
        if rivals and cost > min(rival.cost for rival in rivals) + _OUT_OF_REACH:
            break
        finding = probe(at)
        rivals.append(Rival(at, readings[at], finding, cost + emptiness(readings[at], finding)))
    return sorted(rivals, key=lambda rival: rival.cost)


def gives_the_answer_of(one: Finding | None, other: Finding | None) -> bool:
    """Whether the one shows all the columns of the other."""
    return bool(one and other and other.columns and other.columns <= one.tells)


def _supports(other: Rival, rival: Rival) -> bool:
    """Whether the rival is right if the other is. Padding a likelier one gains nothing."""
    ours, theirs = rival.finding, other.finding
    if other is rival or not (ours and theirs):
        return other is rival
    if len(ours.columns) == len(theirs.columns):
        return gives_the_answer_of(ours, theirs) or gives_the_answer_of(theirs, ours)
    return other.cost >= rival.cost and gives_the_answer_of(ours, theirs)


def evidence(rival: Rival, rivals: Sequence[Rival]) -> Features:
    """What the calibrator sees: the reading's own features, and how it stands among its rivals."""
    odds = [math.exp(rivals[0].cost - other.cost) for other in rivals]
    agreeing = [_supports(other, rival) for other in rivals]
    share = sum(one for one, agrees in zip(odds, agreeing, strict=True) if agrees) / sum(odds)
    share = min(share, 0.98)
    against = [other for other, agrees in zip(rivals, agreeing, strict=True) if not agrees]
    # Rivals that find nothing have been judged by that.
    priors = (prior_cost(it.features) for it in against if not (it.finding and it.finding.nothing))
    own_cost = rival.cost - emptiness(rival.features, rival.finding)
    found = {
        "bias": 1.0,
        "rivals.share": share,
        "rivals.log_share": math.log(share),
        "rivals.log_against": math.log(1 - share),
        "rivals.lead": min([_OUT_OF_REACH, *(other.cost - rival.cost for other in against)]),
        "rivals.prior_lead": min([1.0, *(cost - prior_cost(rival.features) for cost in priors)]),
        "rivals.agreeing": math.log(sum(agreeing)),
        "ranker.cost": own_cost / 4,
        "reading.plain": float(is_plain(rival.features)),
        "reading.guess": float(rests_on_a_guess(rival.features)),
        "reading.unexplained": float(is_unexplained(rival.features)),
    }
    return found | _of_the_result(rival) | rival.features


def _of_the_result(rival: Rival) -> Features:
    """A noun in the singular asks for one row, and one in the plural for several."""
    rows = min(rival.finding.rows, _MANY_ROWS) if rival.finding else 0
    return {
        "result.rows_for_one": math.log(rows or 1) * ("answer.one" in rival.features),
        "result.one_for_plural": float(rows == 1 and "answer.plural" in rival.features),
    }


def _leads_clearly(found: Features) -> bool:
    if "sense.loose" in found:
        return found["rivals.lead"] >= _LEAD_IF_LOOSE
    by_priors = found["rivals.lead"] > 0 and found["rivals.prior_lead"] >= _CLEAR_PRIOR_LEAD
    return by_priors or found["rivals.lead"] >= _CLEAR_LEAD


def _is_unconfirmed(rival: Rival, rivals: Sequence[Rival]) -> bool:
    """A guess must find something. So must a reading that is ahead because others find nothing."""
    if rival.finding is None:
        return False
    before_probing = (it.cost - emptiness(it.features, it.finding) for it in rivals)
    overtook = min(before_probing) < rival.cost
    if _is_doubtful_if_empty(rival.features):
        # A mistyped Iceland does not become Ireland because it has no neighbours.
        other_mending = overtook and "guess.typo" in rival.features
        return rival.finding.nothing or rival.finding.failed or other_mending
    return rival.finding.failed and overtook


def _rating(rival: Rival, rivals: Sequence[Rival], weights: Weights) -> Rating:
    features, found = rival.features, evidence(rival, rivals)
    log_odds = weights.log_odds(found) - emptiness(features, rival.finding)
    confidence = 1 / (1 + math.exp(-max(-30.0, log_odds)))
    needed = _SURE_IF_PLAIN if is_plain(features) and _leads_clearly(found) else SURE
    held_back = is_unexplained(features) or _is_unconfirmed(rival, rivals)
    # Only the ranker's favourite can be sure, or a reading that has the same answer.
    sure = confidence >= needed and not held_back and _supports(rivals[0], rival)
    return Rating(rival.position, confidence, sure, rival.finding)


def rate(
    readings: Sequence[Features], probe: Callable[[int], Finding], weights: Weights
) -> list[Rating]:
    """The readings that can matter, the best first. `probe` runs the one at a position."""
    rivals = rivals_in_reach(readings, probe, weights) if readings else []
    ratings = [_rating(rival, rivals, weights) for rival in rivals]
    first = [rating for rating in ratings if rating.sure][:1] or ratings[:1]
    return first + sorted((r for r in ratings if r not in first), key=lambda r: -r.confidence)


def worth_offering(ratings: Sequence[Rating], most: int = 3) -> list[Rating]:
    """The likeliest readings that have different answers, if one of them is likely enough."""
    offered: list[Rating] = []
    for rating in ratings:
        repeats = any(gives_the_answer_of(other.finding, rating.finding) for other in offered)
        if len(offered) < most and rating.confidence >= WORTH_A_CHOICE and not repeats:
            offered.append(rating)
    return offered if sum(rating.confidence for rating in offered) >= WORTH_ASKING else []
