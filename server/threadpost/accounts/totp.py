"""The second factor: a code from an app (RFC 6238), or one of ten recovery codes."""

import io
import re
import secrets
import unicodedata

import pyotp
from sqlalchemy import select

from threadpost.accounts.audit import audit
from threadpost.accounts.client import Client
from threadpost.accounts.people import Person, lock_account
from threadpost.accounts.schemas import RecoveryCodes, Totp, TotpSecret
from threadpost.accounts.sealing import seal, unseal
from threadpost.accounts.sessions import Session, end_sessions, hash_token
from threadpost.accounts.set_password import lock_signed_in
from threadpost.accounts.tables import second_factors, sessions
from threadpost.core.clock import HOUR, SECOND
from threadpost.core.errors import Problem
from threadpost.core.rates import Limit, refund, spend
from threadpost.core.transaction import Row, Transaction

_STEP = 30 * SECOND
_RECOVERY_CODES = 10
_WRONG_CODE = "The code is wrong, or has been used. Wait for the next one."


def show_totp(tx: Transaction, account_id: int) -> Totp:
    row = _find(tx, account_id, enabled=True)
    return Totp(enabled=bool(row), recovery_codes_left=len(row.recovery_hashes) if row else 0)


def begin_totp(tx: Transaction, person: Person) -> str:
    """The new secret. It guards nothing until `confirm_totp`."""
    lock_account(tx, person.id)
    if _find(tx, person.id, enabled=True):
        raise Problem(409, "totp_enabled", "The second factor is on already. Turn it off first.")
    secret = pyotp.random_base32()
    row = {"account_id": person.id, "sealed_secret": seal(tx.settings, secret)}
    tx.put(second_factors, [row | {"enabled": False, "last_step": 0, "recovery_hashes": []}])
    return secret


def present_secret(secret: str, address: str) -> TotpSecret:
    import segno  # rarely needed, and costs memory

    uri = pyotp.TOTP(secret).provisioning_uri(address, issuer_name="Threadpost")
    svg = io.BytesIO()
    segno.make_qr(uri).save(svg, "svg", scale=4, light="white", xmldecl=False)
    return TotpSecret(secret=secret, uri=uri, qr_svg=svg.getvalue().decode())


def confirm_totp(tx: Transaction, session: Session, code: str, client: Client) -> RecoveryCodes:
    """Also ends the other sessions, which began without a code."""
    account_id = session.person.id
    lock_signed_in(tx, session)
    row = _find(tx, account_id, enabled=False)
    if row is None:
        raise Problem(409, "totp_not_begun", "No second factor is waiting to be confirmed.")
    if not _use_app_code(tx, row, _plain(code)):
        raise Problem(403, "invalid_code", _WRONG_CODE, field="code")
    _save(tx, account_id, enabled=True)
    end_sessions(tx, account_id, sessions.c.id != session.id, sessions.c.scopes.is_(None))
    audit(tx, account_id, "totp.enabled", client.ip)
    return _new_recovery_codes(tx, account_id)


def replace_recovery_codes(tx: Transaction, account_id: int, client: Client) -> RecoveryCodes:
    lock_account(tx, account_id)
    if not _find(tx, account_id, enabled=True):
        raise Problem(409, "totp_not_enabled", "The second factor is off.")
    audit(tx, account_id, "recovery_codes.replaced", client.ip)
    return _new_recovery_codes(tx, account_id)


def disable_totp(tx: Transaction, account_id: int, client: Client) -> None:
    if _find(tx, account_id, enabled=True):
        audit(tx, account_id, "totp.disabled", client.ip)
    tx.execute(second_factors.delete().where(second_factors.c.account_id == account_id))


def check_code(
    tx: Transaction, account_id: int, code: str | None, client: Client
) -> Problem | None:
    """Call it with the account locked. Commit before raising a refusal, so that guesses count."""
    row = _find(tx, account_id, enabled=True)
    if row is None:
        return None
    if not code:
        detail = "Give the code from your authenticator app, or a recovery code."
        return Problem(401, "code_required", detail, field="code")
    limits = [Limit(f"code {account_id}", 10, HOUR, "wrong codes")]
    spend(tx, limits)
    if _use_recovery_code(tx, row, _plain(code), client) or _use_app_code(tx, row, _plain(code)):
        refund(tx, limits)
        return None
    audit(tx, account_id, "sign_in.failed", client.ip)
    return Problem(401, "invalid_code", _WRONG_CODE, field="code")


def _use_app_code(tx: Transaction, row: Row, code: str) -> bool:
    """A phone's clock may be a step off. No step is accepted twice, nor one before the last."""
    now, codes = tx.now // _STEP, pyotp.HOTP(unseal(tx.settings, row.sealed_secret))
    for step in range(max(now - 1, row.last_step + 1), now + 2):
        if codes.verify(code, counter=step):
            _save(tx, row.account_id, last_step=step)
            return True
    return False


def _use_recovery_code(tx: Transaction, row: Row, code: str, client: Client) -> bool:
    left = [one for one in row.recovery_hashes if one != hash_token(code).hex()]
    if left == row.recovery_hashes:
        return False
    _save(tx, row.account_id, recovery_hashes=left)
    audit(tx, row.account_id, "recovery_code.used", client.ip)
    return True


def _new_recovery_codes(tx: Transaction, account_id: int) -> RecoveryCodes:
    """Of 80 bits, since their hashes are quick to compute and have no salt."""
    codes = [secrets.token_bytes(10).hex("-", 2) for _ in range(_RECOVERY_CODES)]
    _save(tx, account_id, recovery_hashes=[hash_token(_plain(code)).hex() for code in codes])
    return RecoveryCodes(recovery_codes=codes)


def _plain(code: str) -> str:
    return re.sub(r"\W", "", unicodedata.normalize("NFKC", code)).lower()


def _find(tx: Transaction, account_id: int, *, enabled: bool) -> Row | None:
    return tx.first(select(second_factors).filter_by(account_id=account_id, enabled=enabled))


def _save(tx: Transaction, account_id: int, **values: object) -> None:
    tx.update(second_factors, [{"account_id": account_id} | values])
