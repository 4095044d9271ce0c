"""The messages for a capable model: its context, the question, and what has happened since."""

import json
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from ..checks.emptiness import NO_ROWS
from ..grounding.catalogue import Catalogue
from ..grounding.question import Failures, Question
from ..models.model import Message
from ..retrieval.retriever import Context
from .notation import Notation
from .templates import as_data, prefix_lines, render
from .tools import LookUp, are_used_up, tools

MAX_FAILURE_CHARACTERS = 6000


@dataclass(frozen=True)
class CapablePrompt:
    question: Question
    catalogue: Catalogue
    offers_look_ups: bool
    # Whether the server takes tools. If not, calls and their results are plain messages.
    native: bool

    def messages(
        self, context: Context, failures: Failures, look_ups: list[LookUp]
    ) -> list[Message]:
        notation = Notation(self.catalogue)
        messages = [Message(role="system", content=self._system(context, notation))]
        for pair in self.question.history:
            messages += [
                Message(role="user", content=render("question", text=as_data(pair.question))),
                Message(role="assistant", content=as_data(notation.for_model(pair.sparql))),
            ]
        text = as_data(" ".join(self.question.text.split()))
        asked = render("question", text=text, follow_up=bool(self.question.history))
        messages.append(Message(role="user", content=asked))
        for at in range(len(failures) + 1):
            between = [it for it in look_ups if it.after_failures == at]
            for _, group in groupby(between, key=lambda it: it.round):
                calls = list(group)
                messages += self._round(
                    calls, last=calls[-1] is look_ups[-1] and are_used_up(look_ups)
                )
            for failure in failures[at : at + 1]:
                messages += _retry(failure["sparql"], failure["error"] or "")
        return messages

    def _system(self, context: Context, notation: Notation) -> str:
        shown = {source: list(texts) for source, texts in context.items()}
        for source in shown.keys() & {"pairs", "readings"}:
            pairs = (text.partition("\n") for text in shown[source])
            shown[source] = [f"{asked}\n  {notation.for_model(query)}" for asked, _, query in pairs]
        texts = [text for group in shown.values() for text in group]
        texts += [notation.for_model(pair.sparql) for pair in self.question.history]
        shown["prefixes"] = prefix_lines(texts, self.catalogue.prefixes)
        written = [it["function"] for it in tools() if self.offers_look_ups and not self.native]
        instructions = render(
            "instructions", look_ups=self.offers_look_ups, written_tools=written, today=date.today()
        )
        data = {source: list(map(as_data, texts)) for source, texts in shown.items()}
        return f"{instructions}\n{render('context', context=data)}"

    def _round(self, look_ups: list[LookUp], *, last: bool) -> list[Message]:
        arguments = [json.dumps(it.call.arguments, ensure_ascii=False) for it in look_ups]
        results = [as_data(it.result) for it in look_ups]
        results[-1] += f"\n\n{render('looked-up')}" if last else ""
        if not self.native:
            lines = [f"CALL {it.call.name} {a}" for it, a in zip(look_ups, arguments, strict=True)]
            told = (f"Result of {line}\n{text}" for line, text in zip(lines, results, strict=True))
            return [
                Message(role="assistant", content="\n".join(lines)),
                Message(role="user", content="\n\n".join(told)),
            ]
        # Mistral takes only ids of nine letters and digits.
        ids = [it.call.id or f"call{it.round:02}{at:03}" for at, it in enumerate(look_ups)]
        calls = [
            {"id": id, "type": "function", "function": {"name": it.call.name, "arguments": given}}
            for id, it, given in zip(ids, look_ups, arguments, strict=True)
        ]
        return [
            Message(role="assistant", content="", tool_calls=calls),
            *(
                Message(role="tool", content=r, tool_call_id=i)
                for r, i in zip(results, ids, strict=True)
            ),
        ]


def _retry(query: str, error: str) -> list[Message]:
    cause = as_data(error[:MAX_FAILURE_CHARACTERS])
    return [
        Message(
            role="assistant", content=f"```sparql\n{as_data(query[:MAX_FAILURE_CHARACTERS])}\n```"
        ),
        Message(role="user", content=render("retry", error=cause, empty=error.startswith(NO_ROWS))),
    ]
