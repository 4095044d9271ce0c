"""Comparing the text of a query with the gold query, as the EXYGEN paper does."""

import re
from collections import Counter

from ..kg.sparql.tokens import tokenize, undeclared_prefixes
from .answer_metrics import nearly_same

_COMMENT = re.compile(r"""(<[^\s<>]*>|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|#[^\n]*""")


def token_f1(gold: str, given: str) -> float:
    wanted, written = Counter(gold.split()), Counter(given.split())
    return 2 * (wanted & written).total() / max(wanted.total() + written.total(), 1)


def nearly_same_query(gold: str, given: str) -> bool:
    """EM-RelQ: nine tenths alike, without comments and with single spaces."""
    return nearly_same(_plain(gold), _plain(given))


def has_prefix_mismatch(sparql: str) -> bool:
    """PrefMis: the query uses a prefix that it does not declare."""
    return bool(undeclared_prefixes(tokenize(sparql)))


def _plain(sparql: str) -> str:
    return " ".join(_COMMENT.sub(lambda match: match[1] or "", sparql).split())
