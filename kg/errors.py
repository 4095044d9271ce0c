"""The errors that Lexygen expects. Each message names the cause and, where it can, the remedy."""


class LexygenError(Exception):
    """An expected failure, shown to the user as one message."""


class QueryError(LexygenError):
    """A query was not run, or did not finish."""


class QueryRefusedError(QueryError):
    """The guard did not admit a query."""


class QuerySyntaxError(QueryError):
    """A query does not parse. `rest` is how it goes on at the slip, and empty at its end."""

    def __init__(self, line: int, rest: str) -> None:
        super().__init__(
            f"The query is not valid SPARQL in line {line}, at or just before: {rest}"
            if rest
            else "The query is not valid SPARQL: it ends too early. Is a closing bracket missing?"
        )
        self.line, self.rest = line, rest


class QueryTimeoutError(QueryError):
    """A query ran past its time limit."""

    @classmethod
    def after(cls, seconds: float) -> "QueryTimeoutError":
        return cls(
            f"The query ran past the time limit of {seconds:g} s."
            " Ask something narrower, or raise --timeout."
        )


class BusyError(QueryTimeoutError):
    """A query never ran, because others held every slot. The graph is not down."""


class EndpointError(QueryError):
    """An endpoint could not be reached, or refused access: no other query would do better."""
