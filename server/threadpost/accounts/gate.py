"""Who is calling. Every route of the JSON API that shows anyone's data depends on this."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPBearer

from threadpost.accounts.people import Person
from threadpost.accounts.sessions import Session, find_session, hash_token
from threadpost.core.database import Database
from threadpost.core.errors import Problem


def bearer_token(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def unauthorized() -> Problem:
    return Problem(401, "unauthorized", "Send a valid token as `Authorization: Bearer TOKEN`.")


async def _authenticate(request: Request) -> Session:
    db: Database = request.app.state.database
    session = await db.read(find_session, hash_token(bearer_token(request)))
    if session is None:
        raise unauthorized()
    return session


# Each is its own security scheme, which spares every request a nested dependency.
class _SessionGate(HTTPBearer):
    async def __call__(self, request: Request) -> Session:  # type: ignore[override]
        return await _authenticate(request)


class _PersonGate(HTTPBearer):
    async def __call__(self, request: Request) -> Person:  # type: ignore[override]
        return (await _authenticate(request)).person


CurrentSession = Annotated[Session, Depends(_SessionGate(scheme_name="token"))]
Caller = Annotated[Person, Depends(_PersonGate(scheme_name="token"))]
