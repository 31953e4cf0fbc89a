"""`Idempotency-Key`: a repeated request gets its first answer, and does nothing again."""

import hashlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Header, Request
from pydantic import BaseModel
from sqlalchemy import select

from threadpost.core.clock import DAY
from threadpost.core.database import Database
from threadpost.core.errors import Problem, invalid
from threadpost.core.tables import first_answers
from threadpost.core.transaction import Transaction

Answer = TypeVar("Answer", bound=BaseModel)

REMEMBERED_FOR = DAY


@dataclass(frozen=True, slots=True)
class Once:
    key: str
    fingerprint: bytes

    def run(
        self,
        tx: Transaction,
        account_id: int,
        model: type[Answer],
        action: Callable[[Transaction], Answer],
    ) -> Answer:
        """The answer is stored by the transaction that earns it, so the two never part."""
        mine = (first_answers.c.account_id == account_id) & (first_answers.c.key == self.key)
        if first := tx.first(select(first_answers).where(mine)):
            if first.fingerprint != self.fingerprint:
                reason = "was already used for another request"
                raise invalid("Idempotency-Key", reason, "idempotency_key_reused")
            if not first.answer:
                raise Problem(410, "gone", "This request was carried out, and its result deleted.")
            return model.model_validate_json(first.answer)
        answer = action(tx)
        row = {"account_id": account_id, "key": self.key, "fingerprint": self.fingerprint}
        kept = {"answer": answer.model_dump_json(), "expires_at": tx.now + REMEMBERED_FOR}
        tx.insert(first_answers, [row | kept | {"about": _about(answer)}])
        return answer


def _about(answer: BaseModel) -> str | None:
    """The id whose deletion erases an answer: its thread's or its own, unless its class says."""
    field = getattr(answer, "forgotten_with", "thread_id")
    return getattr(answer, field, None) or getattr(answer, "id", None)


def forget_answers(tx: Transaction, account_id: int, ids: list[str]) -> None:
    """Erase what the answers say of deleted things. The keys stay, so a repeat sends nothing."""
    theirs = (first_answers.c.account_id == account_id) & first_answers.c.about.in_(ids)
    tx.execute(first_answers.update().where(theirs).values(answer=""))


def write_once(
    db: Database,
    once: Once | None,
    account_id: int,
    model: type[Answer],
    action: Callable[..., Answer],
    *args: Any,
) -> Awaitable[Answer]:
    """`db.write(action, *args)`, honouring the request's key if it has one."""
    if once is None:
        return db.write(action, *args)
    return db.write(once.run, account_id, model, lambda tx: action(tx, *args))


async def _read_key(
    request: Request,
    idempotency_key: Annotated[
        str | None,
        Header(max_length=255, description="Makes a repeat within 24 hours harmless."),
    ] = None,
) -> Once | None:
    if not idempotency_key:
        return None
    digest = hashlib.sha256(request.url.path.encode() + b"\n" + await request.body())
    return Once(idempotency_key, digest.digest())


IdempotencyKey = Annotated[Once | None, Depends(_read_key)]
