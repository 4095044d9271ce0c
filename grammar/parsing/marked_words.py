"""Words whose place tells what they are: a text with no quotes, an echo, a gloss."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..costs import feature
from ..language.pack import Pack
from ..understanding import Guess
from .chart import Leaf
from .name_checks import Sentence

_BRACKETS = re.compile(r"\(([^()]+)\)")
_BEFORE_A_NOUN = ("article", "their")
# Brackets that hold only these explain a word. Any others may narrow the question.
_EXPLAINING = ("class", "noun", "article", "and", "comma")


def unquoted_texts(sentence: Sentence, leaves: list[Leaf]) -> Iterator[Leaf]:
    """The word sought in "starts with Sal", "has the letter q" and "with Rain in the title".

    A `quoted` leaf is surely a text. A `text` leaf is one only if a noun tells where to seek it.
    """

    def ends(*categories: str) -> set[int]:
        return {leaf.end for leaf in leaves if leaf.category in categories}

    edges = {k.end for k in leaves if k.category == "contains" and k.value != "anywhere"}
    # A verb that closes its clause has the text before it.
    closing = {len(sentence.tokens), *(k.start for k in leaves if k.category in ("comma", "and"))}
    edges |= {k.start - 1 for k in leaves if k.category == "contains" and k.end in closing}
    edges |= {k.end for k in leaves if k.category == "article" and k.start in edges}
    nouns = {leaf.start for leaf in leaves if leaf.category == "noun"}
    nouns |= {k.start for k in leaves if k.category in _BEFORE_A_NOUN and k.end in nouns}
    placed = {k.start - 1 for k in leaves if k.category == "prep" and k.end in nouns}
    terms = {k.start for k in leaves if k.category in ("class", "noun") and not k.guess}
    sure = edges | (ends("word") - {end + 1 for end in terms})
    for at in sorted(sure | ends("contains") | (ends("with", "have") & placed)):
        if not 0 <= at < len(sentence.tokens) or any(a <= at < b for a, b in sentence.quoted):
            continue
        token = sentence.tokens[at]
        is_letter = len(token.key) == 1 and token.key.isalpha()
        is_part = at > 0 and sentence.text[token.start - 1].isalpha()
        if token.key and not is_part and (is_letter or not sentence.functional[at]):
            doubt = feature("name.unquoted") + feature("name.unquoted_term", at in terms)
            if at in sure:
                yield Leaf(at, at + 1, "quoted", token.text, doubt)
            else:
                yield Leaf(at, at + 1, "text", token.text, doubt + feature("name.unmarked_text"))


def echoes(leaves: list[Leaf]) -> Iterator[Leaf]:
    """In "each genre and the books in that genre", the last two words are a pronoun."""
    nouns = [leaf for leaf in leaves if leaf.category in ("class", "noun") and not leaf.guess]
    articles = {leaf.start for leaf in leaves if leaf.category == "article"}
    for word in leaves:
        if word.category == "each" or (word.category == "those" and word.start not in articles):
            before = {_entry(noun) for noun in nouns if noun.end <= word.start}
            for end in {k.end for k in nouns if k.start == word.end and _entry(k) in before}:
                yield Leaf(word.start, end, "echo", "each")


def _entry(noun: Leaf) -> object:
    return next((usage.entry.sense for usage in getattr(noun, "usages", ())), noun)


def the_whole(sentence: Sentence, leaves: list[Leaf]) -> Iterator[Leaf]:
    """A word for the graph itself narrows nothing: "in the thesaurus".

    "In the museum" may mean the same, or a place that the graph knows nothing of.
    """

    def starts(end: int, *categories: str) -> set[int]:
        return {k.start for k in leaves if k.end == end and k.category in categories}

    for word in (leaf for leaf in leaves if leaf.category == "whole"):
        terms = (k for k in leaves if k.category in ("class", "noun", "name") and not k.guess)
        if any(
            k.start <= word.start < k.end and getattr(k, "is_sure", k.cost < 0.3) for k in terms
        ):
            continue
        definite = starts(word.start, "article", "those") - starts(word.start, "indefinite")
        openings = {at for end in (*definite, word.start) for at in starts(end, "prep", "of")}
        owning = (k.end for k in leaves if k.category == "possessive" and k.start == word.end)
        cost = feature("skip.the_whole") + feature("unexplained.place", word.value == "place")
        for end in (word.end, *owning):
            for start in openings | definite:
                guess = Guess("aside", sentence.words(start, end), "")
                yield Leaf(start, end, "gloss", None, cost, guess)


def glosses(sentence: Sentence, leaves: list[Leaf]) -> Iterator[Leaf]:
    """Words in brackets may be passed over, and the reply then says so."""
    for found in _BRACKETS.finditer(sentence.text):
        inside = [
            at for at, k in enumerate(sentence.tokens) if found.start() < k.start < found.end()
        ]
        if inside and len(inside) < len(sentence.tokens):
            start, end = inside[0], inside[-1] + 1
            plain = {
                at for k in leaves if k.category in _EXPLAINING for at in range(k.start, k.end)
            }
            cost = feature("skip.gloss") + feature(
                "unexplained.gloss", not plain.issuperset(inside)
            )
            yield Leaf(start, end, "gloss", None, cost, Guess("aside", found[1], ""))


def with_misleading_prepositions(leaves: list[Leaf], pack: Pack) -> list[Leaf]:
    """In "rooms by floor" and "about the same", the first small word is hardly a preposition."""

    def starts(*categories: str) -> set[int]:
        return {leaf.start for leaf in leaves if leaf.category in categories}

    singulars = {k.start for k in leaves if k.category in ("class", "noun") and not k.value.plural}
    keys = singulars - starts("name")
    same = starts("same") | {at - 1 for at in starts("same")}
    grouping, vague = starts("by"), starts("roughly")
    kept = []
    for leaf in leaves:
        if leaf.category == "prep" and leaf.start in vague and leaf.end in same:
            continue
        is_key = leaf.category == "prep" and leaf.start in grouping and leaf.end in keys
        if is_key and leaf.value != pack.locative:
            leaf = replace(leaf, cost=leaf.cost + feature("link.to_a_key"))
        kept.append(leaf)
    return kept
