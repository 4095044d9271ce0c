"""The SPARQL that the embedded model may write, tested on a reply while it grows.

It is the common part of the language. A small model that leaves it slips into SQL, and cannot mend
that from a parser's message.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import regex

from ...kg.sparql.editing import term_tokens
from ...kg.sparql.tokens import Kind

_MATCH_SECONDS = 1.0

# A space stands for any white space. `plain` is an expression with no aggregate in it.
_RULES = {
    "SELECT": r"(?i:SELECT) (?:(?i:DISTINCT) )?(?:\* |(?:{var} |\( {summary} {alias} \) )+)"
    r"(?:(?i:WHERE) )?{group}{modifiers}",
    "ASK": r"(?i:ASK) (?:(?i:WHERE) )?{group}",
    "modifiers": r"(?: (?i:GROUP BY)(?: {var})+)?(?: (?i:HAVING) \( {summary} \))?"
    r"(?: (?i:ORDER BY)(?: {var}| (?i:ASC|DESC) \( {summary} \))+)?"
    r"(?: (?i:LIMIT) [0-9]++)?(?: (?i:OFFSET) [0-9]++)?",
    "group": r"\{{ (?:{SELECT} |{block}?(?:{clause} (?:\. )?{block}?)*)\}}",
    "block": r"{triples}(?: \. {triples})* (?:\. )?",
    "clause": r"(?i:FILTER) (?:\( {plain} \)|{call})|(?i:OPTIONAL|MINUS) {group}"
    r"|(?i:GRAPH|SERVICE) {node} {group}|{group}(?: (?i:UNION) {group})*"
    r"|(?i:BIND) \( {plain} {alias} \)|(?i:VALUES) {var} \{{ (?:{constant} )+\}}",
    "triples": r"{node} {property}(?: ; {property})*",
    "property": r"(?:{var}|{step}(?: [/|] {step})*) {object}(?: , {object})*",
    "step": r"\^?(?:a(?=\s)|{iri})[*+]?",
    "object": r"{var}|{constant}|\[ (?:{property}(?: ; {property})* )?\]",
    "node": r"{var}|{iri}|\[ \]",
    "plain": r"{operand}(?: {operator} {operand}| (?i:(?:NOT )?IN) \( {arguments} \))*",
    "operand": r"[!-]?(?:{var}|{call}|{constant}|\( {plain} \))",
    "call": r"(?i:(?:NOT )?EXISTS) {group}|(?:{function}|xsd:\w++) \( (?:{arguments} )?\)",
    "arguments": r"{plain}(?: , {plain})*",
    "summary": r"{figure}(?: {operator} {figure})*",
    "figure": r"(?i:COUNT|SUM|AVG|MIN|MAX|SAMPLE|GROUP_CONCAT) \( (?:(?i:DISTINCT) )?"
    r"(?:\*|{plain})(?: ; (?i:SEPARATOR) = {string})? \)"
    r"|{var}|{constant}|(?:{function}|xsd:\w++)? \( {summary}(?: , {summary})* \)",
    "function": r"(?i:STR(?:LEN|STARTS|ENDS|BEFORE|AFTER)?|SUBSTR|[LU]CASE|CONTAINS|REGEX|REPLACE"
    r"|CONCAT|LANG(?:MATCHES)?|DATATYPE|BOUND|IF|COALESCE|ABS|ROUND|CEIL|FLOOR|YEAR|MONTH|DAY|NOW"
    r"|is(?:IRI|Blank|Literal|Numeric))",
    "operator": r"[<>!]=|&&|\|\||[-+*/=<>]",
    "alias": r"(?i:AS) {var}",
    "constant": r"{iri}|{string}(?:@[A-Za-z-]++|\^\^{iri})?|-?[0-9]++(?:\.[0-9]++)?|true|false",
    "string": r'"(?:[^"\\\n]|\\["\\nt])*+"',
    "var": r"[?$]\w++",
    "iri": r"(?:\L<shown>|xsd:\w++)(?![\w-])",
}
_CALLS = {name: f"(?&{name})" for name in _RULES}
_DEFINITIONS = "".join(
    f"(?<{name}>{rule.format(**_CALLS)})".replace(" ", r"\s*+") for name, rule in _RULES.items()
)


class QuerySyntax:
    def __init__(self, forms: Sequence[str], prompt: Iterable[str]) -> None:
        """Queries of these forms, such as "ASK", with only the IRIs that the prompt shows."""
        tokens = (token for text in prompt for token in term_tokens(text))
        shown = {t.text for t in tokens if t.kind in (Kind.NAME, Kind.IRI) and t.text[-1] != ":"}
        query = "|".join(_CALLS[form] for form in forms)
        self._pattern = regex.compile(
            rf"(?(DEFINE){_DEFINITIONS})\s*+(?:{query})\s*+",
            shown=sorted(shown | {"rdfs:label"}),
            cache_pattern=False,
        )

    def allows(self, text: str, *, ended: bool) -> bool:
        """Whether the text is a query or, if it has not ended, the beginning of one."""
        # A token may end in the middle of a character.
        text = text if ended else text.removesuffix("\ufffd")
        with suppress(TimeoutError):
            return bool(self._pattern.fullmatch(text, partial=not ended, timeout=_MATCH_SECONDS))
        return False
