"""Where a request came from."""

from typing import Annotated, NamedTuple

from fastapi import Depends, Request

from threadpost.core.text import storable

_LONGEST = 200


class Client(NamedTuple):
    ip: str | None = None
    user_agent: str = ""


OPERATOR = Client()


async def _client(request: Request) -> Client:
    ip = request.client.host if request.client else ""
    return Client(ip[:_LONGEST], storable(request.headers.get("user-agent", "")[:_LONGEST]))


From = Annotated[Client, Depends(_client)]
