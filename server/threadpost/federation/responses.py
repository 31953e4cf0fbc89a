"""Peers get the answers of 6.3, never problem documents."""

from collections.abc import Awaitable

import structlog
from fastapi import Response
from pydantic_core import to_json

from threadpost.core.problems import as_problem
from threadpost.protocol.answers import Answer, refused

log = structlog.get_logger()


async def respond(work: Awaitable[Answer]) -> Response:
    try:
        answer = await work
    except Exception as error:
        answer = refused(as_problem(error))
        if answer.status == 500:
            log.exception("inbound_failed")
    return answer_response(answer)


def answer_response(answer: Answer) -> Response:
    wait = answer.body.get("retry_after_seconds") if answer.status == 429 else None
    headers = None if wait is None else {"Retry-After": str(wait)}
    return Response(to_json(answer.body), answer.status, headers, "application/json")
