"""Which words a parse may pass over, and at what cost.

A pack gives each such class of words a cost. Where a word stands can raise it, or forbid it.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ..costs import feature
from ..language.pack import Pack
from ..language.tokens import Token
from .chart import Leaf
from .name_checks import Span

# A sentence that opens with one of these wants a yes or a no.
_OPENERS = {"be", "do", "have", "exists"}
_ASKING = {"wh", "which", "how", "how_many", "how_much"}
_REFERENTS = ("class", "noun", "name", "pronoun", "results", "one")
_NEVER_TERMS = ("scope", "other", "request", "filler", "word", "title", "light", "unit")


def skippable(
    tokens: list[Token], leaves: list[Leaf], terms: set[Span], pack: Pack, *, follows: bool
) -> Iterator[Leaf]:
    """`terms` are the spans that name a term of the graph; `follows` tells of an earlier turn."""
    layout = _Layout(tokens, leaves)
    for leaf in leaves:
        if follows and layout.only_joins(leaf):
            yield replace(leaf, category="filler", cost=feature("skip.joining_word"))
        if leaf.category not in pack.skip_costs or layout.is_needed(leaf):
            continue
        usual = feature("parse.skipping", pack.skip_costs[leaf.category])
        cost = feature("skip.opener") if layout.opens(leaf) else usual
        cost += feature("skip.pointing_word", layout.points(leaf, follows))
        cost += feature("skip.clause_opener", layout.opens_clause(leaf))
        # "Quanti ne contiene?" has a subject, though it is not spoken.
        if pack.drops_subjects and leaf.category in ("have", "light") and leaf.end == len(tokens):
            cost = feature("skip.opener")
        opening_request = leaf.category == "request" and leaf.start <= layout.opening
        if (
            leaf.category in _NEVER_TERMS
            and (leaf.start, leaf.end) in terms
            and not opening_request
        ):
            cost += feature("skip.also_a_term")
        yield replace(leaf, cost=leaf.cost + cost + feature(f"skipped.{leaf.category}"))


def points_back(possessive: Leaf, leaves: list[Leaf]) -> bool:
    """With nothing before it to refer to, "their" refers to an earlier turn."""
    before = [leaf for leaf in leaves if leaf.end <= possessive.start]
    request = max((k.end for k in before if k.category == "request" and not k.start), default=0)
    # The Spanish "el" can stand alone, but is an article nearly always.
    articles = {k.start for k in before if k.category == "article"}
    referents = [
        k
        for k in before
        if k.category in _REFERENTS and k.end > request
        if k.category not in ("one", "pronoun") or k.start not in articles
        # In "der Preis ihrer Bücher" the case does the work of "of".
        if (k.category, k.end) != ("noun", possessive.start)
    ]
    for of in (k for k in before if k.category == "of" and k.end == possessive.start):
        # "The prices and titles of her books" are the books' own.
        referents = [k for k in referents if k.category != "noun" and k.end != of.start]
    return not referents


class _Layout:
    def __init__(self, tokens: list[Token], leaves: list[Leaf]) -> None:
        self._tokens, self._leaves = tokens, leaves
        self._over: dict[Span, set[str]] = defaultdict(set)
        self._starting: dict[int, set[str]] = defaultdict(set)
        for leaf in leaves:
            self._over[leaf.start, leaf.end].add(leaf.category)
            self._starting[leaf.start].add(leaf.category)
        # The first position after any "well, please".
        self.opening = 0
        for leaf in sorted(leaves, key=lambda leaf: leaf.start):
            padding = leaf.start == self.opening and leaf.category in ("comma", "filler")
            if padding and not self._starting[leaf.start] & _OPENERS:
                self.opening = leaf.end

    def only_joins(self, leaf: Leaf) -> bool:
        """The "and" of "And who wrote it?" leaves a whole question."""
        if leaf.category != "and" or leaf.start > self.opening:
            return False
        at = leaf.end + ("prep" in self._starting[leaf.end])
        return bool(self._starting[at] & _ASKING)

    def is_needed(self, leaf: Leaf) -> bool:
        if "possessive" in self._over[leaf.start, leaf.end]:
            # Without it, "Ann's manager" would be the manager called Ann.
            owner = any(k.end == leaf.start and k.category == "name" for k in self._leaves)
            return owner and bool(self._starting[leaf.end] & {"class", "noun"})
        if "roughly" in self._over[leaf.start, leaf.end]:
            # What is about the same is not the same.
            after = self._starting[leaf.end + ("article" in self._starting[leaf.end])]
            if "same" in after:
                return True
        if leaf.category == "prep":
            # "Of what?" and "... die of?" ask about the preposition's object.
            # So does "Who is in ...?".
            asks = leaf.start == 2 and "wh" in self._over[0, 1] and "be" in self._over[1, 2]
            return asks or leaf.end == len(self._tokens) or "wh" in self._starting[leaf.end]
        if leaf.category == "request":
            # "Gibt" asks for a list, but "gibt es" whether there is any.
            return leaf.end == leaf.start + 1 and "exists" in self._over[leaf.start, leaf.end + 1]
        if leaf.category == "filler":
            # "Exactly" is idle, but not in "exactly five".
            compares = "comparator" in self._over[leaf.start, leaf.end]
            return compares and "number" in self._starting[leaf.end]
        if leaf.category == "and":
            # In "when and where", it joins two questions.
            return leaf.start > self.opening and self._asks(leaf.end)
        if leaf.category == "distinct":
            # Without it, "how many different grades" could add them up.
            counts = (k for k in self._leaves if k.category in ("how_many", "number_of"))
            return any(k.end == leaf.start for k in counts)
        if leaf.category == "their":
            return points_back(leaf, self._leaves)
        if leaf.category == "request_particle":
            # It is idle only where it closes a request, as in "list them out".
            last = leaf.end == len(self._tokens) or self._starting[leaf.end] & {"comma", "and"}
            return not (last and any("request" in self._starting[start] for start in range(3)))
        return False

    def _asks(self, position: int) -> bool:
        """Whether a question word starts here that asks for something of its own."""
        words = (k for k in self._leaves if k.start == position and k.category == "wh")
        is_last = position + 1 == len(self._tokens)
        return any(word.value in ("when", "where") or is_last for word in words)

    def opens(self, leaf: Leaf) -> bool:
        """An opening "who" is no relative pronoun, and "in which" asks for the next noun."""
        if leaf.start <= self.opening and self._over[leaf.start, leaf.end] & _OPENERS:
            return True
        if leaf.category not in ("relative", "which") or leaf.start > 1:
            return False
        if leaf.start:
            return "prep" in self._over[0, 1]
        return any(k.start == 0 and k.category == "wh" and k.value != "what" for k in self._leaves)

    def opens_clause(self, leaf: Leaf) -> bool:
        """After a comma, "das" is sooner a relative pronoun than an article."""
        after_comma = "comma" in self._over[leaf.start - 1, leaf.start]
        return after_comma and "relative" in self._over[leaf.start, leaf.end]

    def points(self, leaf: Leaf, follows: bool) -> bool:
        """Whether the word has a use that must not be lost: "only", "per", "that (city)"."""
        uses, before = self._over[leaf.start, leaf.end], self._over[leaf.start - 1, leaf.start]
        if follows and uses & {"also", "only"}:
            return True
        # In "¿Quién lo escribió?" the pronoun is the object, and no article.
        after = self._starting[leaf.end]
        if "pronoun" in uses and after & {"verb", "have"} and not after & {"class", "noun", "name"}:
            return True
        if "per" in uses and "prep" not in uses and leaf.start > 2:
            return True
        return "those" in uses and "article" not in uses and bool(before & {"be", "prep", "do"})
