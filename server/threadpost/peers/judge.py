"""What a peer's answer, or its silence, means for the job (6.4)."""

import math
from contextlib import suppress

from threadpost.core.clock import SECOND, real_now
from threadpost.outbox.outcomes import Outcome, Verdict
from threadpost.peers.client import Reply, Unreachable
from threadpost.peers.directory import NotAllowed, NotFederated
from threadpost.protocol.answers import STATUSES
from threadpost.protocol.signature import read_date

_MAX_DETAIL_LENGTH = 300


def judge_reply(reply: Reply) -> Outcome:
    return judge(reply.status, reply.json(), reply.headers.get("retry-after", ""))


def judge(status: int, document: object, retry_after: str = "") -> Outcome:
    answer = document if isinstance(document, dict) else {}
    if status == 202 or (status < 300 and answer.get("status") == "accepted"):
        return Outcome(Verdict.DONE, status=status, answer=answer)
    error = str(answer.get("error"))
    is_known = error in STATUSES
    verdict = _verdict(status, error if is_known else None)
    detail = " ".join(str(answer.get("detail", ""))[:_MAX_DETAIL_LENGTH].split())
    wait = _seconds(retry_after or str(answer.get("retry_after_seconds")))
    return Outcome(verdict, error if is_known else f"http_{status}", detail or None, status, wait)


def judge_silence(error: NotAllowed | NotFederated | Unreachable) -> Outcome:
    if isinstance(error, NotAllowed):
        return Outcome(Verdict.FAILED, "peer_not_allowed", str(error))
    detail = str(error)[:_MAX_DETAIL_LENGTH]
    if isinstance(error, NotFederated):
        return Outcome(Verdict.FAILED, "not_federated", detail)
    return Outcome(Verdict.LANE_DOWN, "unreachable", detail)


def _verdict(status: int, error: str | None) -> Verdict:
    if status == 429:
        return Verdict.SLOW_DOWN
    if status in (502, 503, 504):
        return Verdict.LANE_DOWN
    # Clocks get mended, and an answer without one of our codes is a misconfigured proxy's.
    if status in (408, 425) or status >= 500 or error in ("stale_request", None):
        return Verdict.RETRY
    return Verdict.FAILED


def _seconds(text: str) -> int | None:
    """`Retry-After` is a number or a date."""
    with suppress(ValueError, OverflowError):
        return math.ceil(float(text))
    with suppress(ValueError):
        return math.ceil((read_date(text) - real_now()) / SECOND)
    return None
