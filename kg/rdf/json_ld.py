"""Putting schema.org's context into JSON-LD that names it by URL."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

_SCHEMA_ORG = re.compile(
    r"https?://(www\.)?schema\.org/?"
    r"(docs/jsonldcontext\.json(ld)?|version/[^/]+/schemaorgcontext\.jsonld)?"
)


def with_known_contexts(content: bytes | str) -> str:
    """The document with schema.org's context in place. SyntaxError if it is no JSON."""
    # One object for every place that names it, filled once the document's keys are known.
    context: dict[str, Any] = {}
    keys: set[str] = set()

    def inlined(value: Any) -> Any:
        if isinstance(value, list):
            return [inlined(item) for item in value]
        return context if isinstance(value, str) and _SCHEMA_ORG.fullmatch(value) else value

    def read_object(members: dict[str, Any]) -> dict[str, Any]:
        keys.update(members)
        if "@context" in members:
            members["@context"] = inlined(members["@context"])
        return members

    try:
        document = json.loads(content, object_hook=read_object)
        context.update(_schema_org_context(keys))
        return json.dumps(document)
    except (json.JSONDecodeError, RecursionError) as error:
        raise SyntaxError(str(error)) from error


def _schema_org_context(keys: set[str]) -> dict[str, Any]:
    """Only the properties in use are defined, since a dump may repeat the context for each item."""
    facts = tomllib.loads(Path(__file__).with_name("schema_org.toml").read_text("utf-8"))
    typed = {
        name: {"@id": f"schema:{name}", "@type": datatype}
        for datatype, names in facts["types"].items()
        for name in names.split()
        if name in keys
    }
    return {**facts["terms"], **typed}
