from typing import Annotated, Literal

from pydantic import Field

from threadpost.accounts.passwords import NewPassword, Password
from threadpost.accounts.people import AccountState
from threadpost.core.addresses import TypedAddress
from threadpost.core.api import RequestBody, ResponseBody, Timestamp
from threadpost.core.text import text_up_to
from threadpost.protocol.envelope import MAX_NAME_BYTES

PersonName = Annotated[str, text_up_to(MAX_NAME_BYTES)]
Scope = Literal["read", "draft", "send"]
LinkToken = Annotated[str, text_up_to(200)]
Code = Annotated[str, text_up_to(64), Field(examples=["492039"])]
AuditEventName = Literal[
    "account.opened",
    "account.disabled",
    "account.enabled",
    "alias.added",
    "alias.removed",
    "password.changed",
    "password.reset",
    "real_email.changed",
    "real_email.removed",
    "recovery_code.used",
    "recovery_codes.replaced",
    "session.started",
    "session.revoked",
    "sign_in.failed",
    "token.created",
    "token.revoked",
    "totp.enabled",
    "totp.disabled",
]


class Credentials(RequestBody):
    address: TypedAddress
    password: Password
    code: Code | None = None
    """With a second factor: six digits from the app, or a recovery code."""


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
    aliases: list[str]
    limits: Limits


class MePatch(RequestBody):
    name: PersonName


class PasswordProof(RequestBody):
    password: Password
    """The current one."""


class PasswordChange(PasswordProof):
    new_password: NewPassword


class Totp(ResponseBody):
    enabled: bool
    recovery_codes_left: int


class TotpSecret(ResponseBody):
    secret: str
    uri: str
    qr_svg: str
    """The `uri` as a QR code: a whole SVG document."""


class TotpProof(RequestBody):
    code: Code


class RecoveryCodes(ResponseBody):
    recovery_codes: list[str]
    """Shown only now. Each works once."""


class ListedSession(ResponseBody):
    id: str
    current: bool
    user_agent: str
    ip: str | None
    created_at: Timestamp
    expires_at: Timestamp


class NewApiToken(PasswordProof):
    name: Annotated[str, Field(min_length=1), text_up_to(200)]
    scopes: list[Scope] = Field(min_length=1, max_length=10)
    expires_in_days: int = Field(default=90, ge=1, le=3650)


class ApiToken(ResponseBody):
    id: str
    name: str
    scopes: list[Scope]
    created_at: Timestamp
    expires_at: Timestamp


class IssuedApiToken(ApiToken):
    token: str
    """Shown only now."""


class AuditEvent(ResponseBody):
    id: str
    at: Timestamp
    event: AuditEventName
    ip: str | None
    """Null when it was the operator's doing."""


class LinkProof(RequestBody):
    token: LinkToken
    """The end of the link's URL."""


class LinkInfo(ResponseBody):
    purpose: str
    address: str | None
    """Of the account that it is for."""
    needs_code: bool
    """Whether using it takes the account's second factor."""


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


class AccountToSetUp(Account):
    setup_url: str | None
    """Without a password: the one-time link that sets one. It is shown only now."""


class OperatorReset(RequestBody):
    password: NewPassword | None = None
    remove_totp: bool = False


class NewAlias(RequestBody):
    alias: TypedAddress
