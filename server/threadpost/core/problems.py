"""Every failure of the JSON API becomes an RFC 9457 problem document with a stable `code`."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

import structlog
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from threadpost.core.api import ResponseBody
from threadpost.core.errors import Problem, invalid

log = structlog.get_logger()

MEDIA_TYPE = "application/problem+json"
EXPECTED = (Problem, HTTPException, ClientDisconnect, OperationalError, OSError)
"""What a route may raise without that being a fault of ours."""
_CODES = {
    400: "malformed_request",
    401: "unauthorized",
    404: "not_found",
    405: "method_not_allowed",
    408: "request_timeout",
    413: "too_large",
}


class ProblemDocument(ResponseBody):
    type: str = "about:blank"
    title: str
    status: int
    code: str
    """Stable, for programs."""
    detail: str
    """For people."""
    field: str | None
    """The part of the request that is at fault."""


def name_field(location: Sequence[int | str]) -> str:
    """`("to", 1)` becomes `to[1]`."""
    parts = (f"[{part}]" if isinstance(part, int) else f".{part[:80]}" for part in location)
    return "".join(parts).removeprefix(".").encode(errors="replace").decode()


def name_reason(error: Mapping[str, Any]) -> str:
    return str(error["msg"]).removeprefix("Value error, ")


def as_problem(error: Exception) -> Problem:
    match error:
        case Problem():
            return error
        case RequestValidationError():
            return _invalid_request(error.errors()[0])
        case HTTPException():
            return Problem(error.status_code, _CODES.get(error.status_code, "error"), error.detail)
        case ClientDisconnect():
            return Problem(400, "malformed_request", "The request was cut short.")
        case OperationalError() | OSError():
            log.error("storage_failed", exc_info=error)
            detail = "The Domain cannot reach its storage. Try again."
            return Problem(503, "unavailable", detail, retry_after=5)
    return Problem(500, "server_error", "Something went wrong on the Domain.")


def _invalid_request(error: Mapping[str, Any]) -> Problem:
    if error["type"] == "json_invalid":
        return Problem(400, "malformed_request", f"The body is not JSON: {error['ctx']['error']}.")
    if isinstance(error.get("input"), bytes):
        return Problem(415, "unsupported_media_type", "Send Content-Type: application/json.")
    return invalid(name_field(error["loc"][1:] or error["loc"]), name_reason(error))


def problem_response(problem: Problem, headers: Mapping[str, str] | None = None) -> Response:
    document = ProblemDocument(
        title=HTTPStatus(problem.status).phrase,
        status=problem.status,
        code=problem.code,
        detail=problem.detail,
        field=problem.field,
    )
    response = Response(document.model_dump_json(), problem.status, headers, MEDIA_TYPE)
    if problem.retry_after is not None:
        response.headers["Retry-After"] = str(problem.retry_after)
    if problem.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


async def _respond(_request: Request, error: Exception) -> Response:
    return problem_response(as_problem(error), getattr(error, "headers", None))


def answer_with_problems(app: FastAPI) -> None:
    for kind in (*EXPECTED, RequestValidationError, Exception):
        app.add_exception_handler(kind, _respond)
