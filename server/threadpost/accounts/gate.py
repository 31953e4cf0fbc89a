"""Who is calling. Every route of the JSON API that shows anyone's data depends on this.

A session may do anything. An API token may GET with the scope `read`, and nothing else, unless the
route asks for one of the wider gates at the end of this file.
"""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPBearer

from threadpost.accounts.people import Person
from threadpost.accounts.schemas import Scope
from threadpost.accounts.sessions import Session, find_session, hash_token
from threadpost.core.database import Database
from threadpost.core.errors import Problem


def bearer_token(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def unauthorized() -> Problem:
    return Problem(401, "unauthorized", "Send a valid token as `Authorization: Bearer TOKEN`.")


class _Gate(HTTPBearer):
    """Each gate is its own security scheme, which spares every request a nested dependency."""

    def __init__(self, *scopes: Scope, readable: bool = True) -> None:
        super().__init__(scheme_name="token")
        self._to_change = {*scopes}
        self._to_read = {*scopes, "read"} if readable else self._to_change

    async def admit(self, request: Request) -> Session:
        db: Database = request.app.state.database
        session = await db.recall(find_session, hash_token(bearer_token(request)))
        if session is None:
            raise unauthorized()
        if session.scopes is not None:
            enough = self._to_read if request.method in ("GET", "HEAD") else self._to_change
            if enough.isdisjoint(session.scopes):
                needed = f"the scope {' or '.join(sorted(enough))}" if enough else "a sign-in"
                detail = f"This API token may not do that. It takes {needed}."
                raise Problem(403, "insufficient_scope", detail)
        return session


class _SessionGate(_Gate):
    async def __call__(self, request: Request) -> Session:  # type: ignore[override]
        return await self.admit(request)


class _PersonGate(_Gate):
    async def __call__(self, request: Request) -> Person:  # type: ignore[override]
        return (await self.admit(request)).person


Caller = Annotated[Person, Depends(_PersonGate())]
SignedIn = Annotated[Session, Depends(_SessionGate(readable=False))]
"""For the account's security, which no API token may see or change."""

READING = _SessionGate("read")
ReadingSession = Annotated[Session, Depends(READING)]
"""For a POST that only reads."""
DraftingSession = Annotated[Session, Depends(_SessionGate("draft"))]
Drafter = Annotated[Person, Depends(_PersonGate("draft"))]
Sender = Annotated[Person, Depends(_PersonGate("send"))]
Uploader = Annotated[Person, Depends(_PersonGate("draft", "send"))]
