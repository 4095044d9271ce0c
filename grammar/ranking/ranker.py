"""Rating a sentence's candidate readings."""

from dataclasses import dataclass

from ..composition.phrases import Table
from ..costs import Features
from ..meaning.questions import Totals
from ..parsing.sentence import Candidate, Parse
from .features import reading_features
from .judging import admissible, sparql_of
from .model import Finding, Rating, is_unexplained, rate, shipped_weights
from .probing import Prober


@dataclass(frozen=True)
class Option:
    """A candidate with its sentence's parse, and the features of the whole message so read."""

    parse: Parse
    candidate: Candidate
    features: Features


def options_of(parse: Parse, shared: Features) -> list[Option]:
    """`shared` are the features of the message's other sentences."""
    options = []
    for candidate in admissible(parse):
        features = reading_features(parse, candidate)
        features |= {name: amount + features.get(name, 0.0) for name, amount in shared.items()}
        options.append(Option(parse, candidate, features))
    return options


def finding_of(prober: Prober, parse: Parse, table: Table, *, is_rival: bool = False) -> Finding:
    sparql = sparql_of(parse.composer.world, table.meaning, parse.composer.words.pack.language)
    return prober.probe(sparql, counts=isinstance(table.meaning, Totals), is_rival=is_rival)


def ratings_of(options: list[Option], prober: Prober) -> list[Rating]:
    findings: list[Finding] = []

    def probe(position: int) -> Finding:
        """The likeliest come first, so once one has found something, the rest are its rivals."""
        option = options[position]
        is_rival = is_unexplained(option.features) or not all(it.nothing for it in findings)
        findings.append(finding_of(prober, option.parse, option.candidate.table, is_rival=is_rival))
        return findings[-1]

    return rate([option.features for option in options], probe, shipped_weights())
