"""One signed question to a Registrar."""

import asyncio
from typing import Any

from pydantic_core import to_json

from threadpost.outbox.outcomes import Outcome, Verdict
from threadpost.peers.client import Unreachable
from threadpost.peers.directory import Directory, NotAllowed, NotFederated
from threadpost.peers.judge import judge_reply, judge_silence
from threadpost.protocol.descriptor import MAIL_VERSION

PATIENCE_SECONDS = 15


async def call(
    directory: Directory,
    registrar: str,
    path: str,
    question: dict[str, Any],
    seconds: float = PATIENCE_SECONDS,
) -> Outcome:
    """The JSON of a `200` is the `body` of the outcome's answer."""
    body = to_json({"version": MAIL_VERSION} | question)
    try:
        async with asyncio.timeout(seconds):
            await directory.describe(registrar)
            reply = await directory.client.post(registrar, path, MAIL_VERSION, body)
    except TimeoutError:
        return judge_silence(Unreachable(f"no answer in {seconds} seconds"))
    except (NotAllowed, NotFederated, Unreachable) as error:
        return judge_silence(error)
    if reply.status == 200:
        return Outcome(Verdict.DONE, status=200, answer={"body": reply.json()})
    return judge_reply(reply)
