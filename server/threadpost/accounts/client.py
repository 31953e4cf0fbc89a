"""Where a request came from."""

import ipaddress
from typing import Annotated, NamedTuple

from fastapi import Depends, Request

from threadpost.core.text import storable

_LONGEST = 200


class Client(NamedTuple):
    ip: str | None = None
    user_agent: str = ""

    @property
    def network(self) -> str:
        """What limits are counted by. One subscriber has a whole /64 of IPv6."""
        try:
            address = ipaddress.IPv6Address(self.ip)
        except ValueError:
            return str(self.ip)
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


OPERATOR = Client()


async def client_of(request: Request) -> Client:
    ip = request.client.host if request.client else ""
    return Client(ip[:_LONGEST], storable(request.headers.get("user-agent", "")[:_LONGEST]))


From = Annotated[Client, Depends(client_of)]
