"""The answers of a Destination (6.3)."""

from typing import Any, NamedTuple

from threadpost.core.errors import Problem

STATUSES = {
    "unsupported_media_type": 415,
    "peer_not_allowed": 403,
    "unsupported_version": 400,
    "stale_request": 401,
    "too_large": 413,
    "bad_signature": 401,
    "replay": 401,
    "malformed_envelope": 400,
    "unsupported_kind": 400,
    "schema_violation": 400,
    "attachment_mismatch": 400,
    "sender_mismatch": 401,
    "not_registrar": 400,
    "rate_limited": 429,
    "not_a_member": 425,
    "too_early": 425,
    "no_recipients": 404,
    "server_error": 503,
    # Registrars (8)
    "not_found": 404,
    "not_external": 400,
    "opted_out": 403,
    "bad_sender": 401,
    "invalid_token": 400,
    # Meetings (15)
    "unknown_time_zone": 400,
    "organizer_mismatch": 400,
    "unsupported_repeat": 400,
}


class Answer(NamedTuple):
    status: int
    body: Any
    """JSON."""


def refusal(code: str, detail: str) -> Problem:
    return Problem(STATUSES[code], code, detail)


def refused(problem: Problem) -> Answer:
    code = "server_error" if problem.status >= 500 else problem.code
    body: dict[str, Any] = {"error": code, "detail": problem.detail}
    if problem.status == 429:
        body["retry_after_seconds"] = problem.retry_after
    return Answer(problem.status, body)


def accepted(envelope_id: str, refused_recipients: dict[str, str]) -> Answer:
    """`refused_recipients` gives the error of each address that the envelope did not reach."""
    body: dict[str, Any] = {"envelope_id": envelope_id, "status": "accepted"}
    if refused_recipients:
        body["refused_recipients"] = [
            {"address": address, "error": error} for address, error in refused_recipients.items()
        ]
    return Answer(202, body)
