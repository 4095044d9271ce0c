"""VoID, ShEx and samples of the one configured graph."""

import threading
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query, Response
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel, ConfigDict, Field

from ...exygen.profiling.sampling import STRATEGIES, Sampling, sample
from ...exygen.profiling.shex import write_shex
from ...exygen.profiling.void import write_void
from ...kg.errors import LexygenError
from ..chat import Chat
from ..config import limits
from .callers import Callers


class SampleOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    strategy: str = Field(Sampling.strategy, json_schema_extra={"enum": [*STRATEGIES]})
    nodes: int = Field(Sampling.nodes, ge=1, le=limits.SAMPLE_NODES)
    hops: int = Field(Sampling.hops, ge=1, le=limits.SAMPLE_HOPS)
    keep: float = Field(Sampling.keep, gt=0, le=1)
    degree: int = Field(Sampling.degree, ge=1)
    threshold: float = Field(Sampling.threshold, gt=0, le=1)
    target: float = Field(Sampling.target, gt=0, le=1)
    seed: int = Sampling.seed


def metadata_routes(chat: Chat, callers: Callers) -> APIRouter:
    routes = APIRouter(prefix="/api", tags=["Metadata"], dependencies=[Depends(callers)])
    sampling = threading.Lock()

    @routes.get("/void", response_class=PlainTextResponse)
    def void() -> Response:
        """The graph's classes and properties with their counts, as VoID in Turtle."""
        return Response(write_void(chat.knowledge.profile), media_type="text/turtle")

    @routes.get("/shex", response_class=PlainTextResponse)
    def shex() -> Response:
        """A shape for each class, in ShExC."""
        return Response(write_shex(chat.knowledge.profile), media_type="text/shex")

    @routes.get("/sample", response_class=PlainTextResponse)
    def draw_sample(options: Annotated[SampleOptions, Query()]) -> Response:
        """A sample of the graph as N-Triples. Its coverage is in the headers."""
        knowledge = chat.knowledge
        try:
            how = Sampling(**options.model_dump(), budget=knowledge.settings.timeout)
        except LexygenError as error:
            raise HTTPException(422, str(error)) from error
        if not sampling.acquire(blocking=False):
            raise HTTPException(429, "The limit is one sample at a time.", {"Retry-After": "10"})
        try:
            drawn = sample(knowledge.graph, knowledge.profile, how, knowledge.embedder)
        finally:
            sampling.release()
        headers = {
            "X-Predicate-Coverage": f"{drawn.predicate_coverage:.4f}",
            "X-Class-Coverage": f"{drawn.class_coverage:.4f}",
        }
        return Response(drawn.ntriples(), headers=headers, media_type="application/n-triples")

    return routes
