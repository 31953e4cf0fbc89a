from threadpost.accounts.passwords import NewPassword
from threadpost.accounts.schemas import Code, LinkProof, PasswordProof, PersonName
from threadpost.core.addresses import TypedAddress
from threadpost.core.api import RequestBody, ResponseBody


class DomainInfo(ResponseBody):
    domain: str
    signup: bool
    password_reset: bool


class NewSignup(RequestBody):
    address: TypedAddress
    name: PersonName = ""
    real_email: TypedAddress


class FirstPassword(LinkProof):
    password: NewPassword


class ResetRequest(RequestBody):
    address: TypedAddress
    """The account's address, or its real one."""


class Reset(FirstPassword):
    code: Code | None = None


class RealEmail(ResponseBody):
    real_email: str | None
    pending: str | None
    """An address whose link has not been used yet."""
    notifications: bool


class NewRealEmail(PasswordProof):
    real_email: TypedAddress


class RealEmailProof(LinkProof, PasswordProof):
    """The link shows that the address is theirs, and the password that the account is."""


class RealEmailPatch(RequestBody):
    notifications: bool
