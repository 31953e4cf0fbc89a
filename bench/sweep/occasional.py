"""Routes without a target: they hash a password, take in a whole mailbox, or are seldom used."""

from urllib.parse import parse_qs, urlsplit

import pyotp

from threadpost.accounts.links import REAL_EMAIL, RESET, SIGNUP, UNSUBSCRIBE
from threadpost.accounts.people import get_person
from threadpost.registrar.invitations import invite
from threadpost.registrar.mailboxes import new_mailbox
from threadpost.registrar.opt_out import opt_out_hashes
from threadpost.registrar.purposes import CLAIM, DOWNLOAD, INVITATION, OPT_OUT

from . import cast
from .caller import Caller, Errands, dice
from .cast import new_name
from .everyday import new_thread, words

ERRANDS = Errands()
_PROOF = {"password": cast.PASSWORD}


def _newcomer(me: Caller) -> tuple[Caller, str]:
    """A new account, and its real address."""
    address, real_email = f"{new_name()}@{cast.DOMAIN}", f"{new_name()}@elsewhere.test"
    me("POST /signups", body={"address": address, "real_email": real_email})
    with me.site.db.snapshot() as tx:
        account_id = get_person(tx, address).id
    session = me("POST /signups/confirm", body={"token": me.link(SIGNUP, account_id), **_PROOF})
    return Caller(me.site, session["token"], address, account_id, me.is_big), real_email


@ERRANDS.add
def empty_folders(me: Caller) -> None:
    """As a newcomer, since the others' Trash and Spam are part of the data set."""
    me, _ = _newcomer(me)
    for folder in ("trash", "spam"):
        some = [new_thread(me) for _ in range(3)]
        me("POST /threads/batch", body={"ids": some, "patch": {"folder": folder}})
        me(f"POST /folders/{folder}/empty")


@ERRANDS.add
def rename_a_label(me: Caller) -> None:
    if cast.LABELS[0] in [label["id"] for label in me("GET /labels")["items"]]:
        me("PATCH /labels/{} rename", cast.LABELS[0], body={"name": cast.LABELS[0].swapcase()})
        me("PATCH /labels/{} rename", cast.LABELS[0], body={"name": cast.LABELS[0]})


@ERRANDS.add
def export_the_calendar(me: Caller) -> None:
    [token] = parse_qs(urlsplit(me("POST /meetings/feed")["url"]).query)["token"]
    me("GET /meetings/feed.ics", token=token)
    me("DELETE /meetings/feed")


@ERRANDS.add
def secure_an_account(me: Caller) -> None:
    me, _ = _newcomer(me)
    credentials = {"address": me.address, **_PROOF}
    me.using(me("POST /sessions", body=credentials)["token"])("DELETE /sessions/current")
    me("POST /sessions", body=credentials)
    me("DELETE /sessions/{}", me("GET /sessions")["items"][0]["id"])
    me("DELETE /sessions")
    token = me("POST /tokens", body={"name": "sweep", "scopes": ["read"], **_PROOF})
    me("DELETE /tokens/{}", token["id"])
    secret = me("POST /me/totp", body=_PROOF)["secret"]
    me("POST /me/totp/confirm", body={"code": pyotp.TOTP(secret).now()})
    me("POST /me/totp/recovery-codes", body=_PROOF)
    me("POST /me/totp/disable", body=_PROOF)
    me("PUT /me/password", body={"new_password": cast.PASSWORD, **_PROOF})


@ERRANDS.add
def follow_links(me: Caller) -> None:
    (me, _), real_email = _newcomer(me), f"{new_name()}@elsewhere.test"
    me("PUT /me/real-email", body={"real_email": real_email, **_PROOF})
    token = me.link(REAL_EMAIL, me.id, real_email=real_email)
    me("POST /links/inspect", body={"token": token})
    me("POST /real-email/confirm", body={"token": token, **_PROOF})
    me("POST /notifications/unsubscribe", body={"token": me.link(UNSUBSCRIBE, me.id)})
    me("POST /password-resets", body={"address": me.address})
    me("POST /me/real-email/remove", body=_PROOF)
    me("POST /password-resets/confirm", body={"token": me.link(RESET, me.id), **_PROOF})


def _invited(me: Caller, real_email: str) -> int:
    with me.site.db.transaction() as tx:
        mailbox = new_mailbox(tx, real_email)
        invite(tx, mailbox, me.address)
    me("POST /threads", body={"to": [mailbox.address], "body": words(25)})
    me("POST /invitations", body={"real_email": real_email})
    return mailbox.account_id


@ERRANDS.add
def answer_invitations(me: Caller) -> None:
    me, real_email = _newcomer(me)
    first, second, third = (f"{new_name()}@elsewhere.test" for _ in range(3))
    token = me.link(INVITATION, _invited(me, first))
    me("POST /invitations/inspect", body={"token": token})
    me("POST /claims/password", body={"token": token, **_PROOF})
    _invited(me, second)
    me("POST /opt-outs", body={"token": me.link(OPT_OUT, None, hashes=opt_out_hashes(second))})
    waiting = _invited(me, third)
    me("POST /claims/download", body={"token": me.link(DOWNLOAD, waiting)})
    me("POST /claims/account", body={"token": me.link(INVITATION, waiting), "address": me.address})
    # On the Registrar itself, confirming a real address has already claimed its mail.
    token = me.link(CLAIM, waiting, real_email=real_email, canonical=me.address)
    me("POST /claims refused", body={"token": token, "registrar": cast.DOMAIN}, status=422)


@ERRANDS.add
def operate(me: Caller) -> None:
    operator, address = me.as_operator(), f"{new_name()}@{cast.DOMAIN}"
    operator("POST /admin/accounts", body={"address": address})
    for verb in ("disable", "enable", "reset-password"):
        operator(f"POST /admin/accounts/{{}}/{verb}", address)
    operator("POST /admin/accounts/{}/aliases", address, body={"alias": f"a{address}"})
    operator("DELETE /admin/accounts/{}/aliases/{}", address, f"a{address}")
    operator("DELETE /admin/accounts/{}", address)
    operator("GET /admin/storage")
    peer = f"{new_name()}.test"
    operator("POST /admin/peers/{}/refresh unreachable", dice.choice(cast.PEERS), status=502)
    operator("POST /admin/peers/{}/block", peer)
    operator("POST /admin/peers/{}/unblock", peer)
    operator("DELETE /admin/peers/{}", peer)
    me("POST /threads", body={"to": [f"friend@{peer}"], "body": words(25)})
    [job] = operator("GET /admin/queue", peer=peer)["items"]
    operator("POST /admin/queue/retry", body={"peer": peer})
    operator("DELETE /admin/queue/{}", job["id"])
