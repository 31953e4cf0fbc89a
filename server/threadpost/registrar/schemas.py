from threadpost.accounts.passwords import NewPassword
from threadpost.accounts.schemas import LinkToken, PersonName
from threadpost.core.addresses import DomainName, TypedAddress
from threadpost.core.api import RequestBody, ResponseBody


class RegistrarLink(RequestBody):
    token: LinkToken


class InvitationRequest(RequestBody):
    real_email: TypedAddress


class Invitation(ResponseBody):
    real_email: str
    address: str
    """The waiting mailbox's, which is the account's if a password is set."""
    inviter: str
    thread_count: int


class PasswordClaim(RegistrarLink):
    password: NewPassword
    name: PersonName = ""


class AccountClaim(RegistrarLink):
    address: TypedAddress
    """The account that is to get the mail."""


class NewClaim(RegistrarLink):
    registrar: DomainName
