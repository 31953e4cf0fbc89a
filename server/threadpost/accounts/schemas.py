from typing import Annotated, Literal

from threadpost.accounts.passwords import NewPassword, Password
from threadpost.accounts.people import AccountState
from threadpost.core.addresses import TypedAddress
from threadpost.core.api import RequestBody, ResponseBody, Timestamp
from threadpost.core.text import text_up_to
from threadpost.protocol.envelope import MAX_NAME_BYTES

PersonName = Annotated[str, text_up_to(MAX_NAME_BYTES)]
Scope = Literal["read", "draft", "send"]
LinkToken = Annotated[str, text_up_to(200)]


class Credentials(RequestBody):
    address: TypedAddress
    password: Password


class NewSession(ResponseBody):
    token: str
    expires_at: Timestamp


class Limits(ResponseBody):
    max_attachment_bytes: int
    max_attachments: int
    max_body_bytes: int
    max_members: int
    send_rate_per_day: int
    """0 means no limit."""


class Me(ResponseBody):
    address: str
    name: str
    limits: Limits


class NewAccount(RequestBody):
    address: TypedAddress
    name: PersonName = ""
    password: NewPassword | None = None
    real_email: TypedAddress | None = None


class Account(ResponseBody):
    address: str
    name: str
    state: AccountState
    aliases: list[str]
    created_at: Timestamp
