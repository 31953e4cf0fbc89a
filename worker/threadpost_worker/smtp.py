"""Ordinary email by SMTP, through the operator's mail server."""

import re
import ssl
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate, make_msgid

import aiosmtplib

from threadpost.accounts.templates import Email
from threadpost.core.addresses import domain_of, typed_address
from threadpost.core.mail_url import read_smtp_url
from threadpost.core.settings import Settings
from threadpost.outbox.outcomes import DONE, Outcome, Verdict

_TIMEOUT_SECONDS = 30
_SECONDS_TO_TAKE_AN_EMAIL = 600  # RFC 5321, 4.5.3.2.6: whoever gives up sooner sends it twice
_NO_SUCH_RECIPIENT = re.compile(r"501 (?!5\.)|5\d\d 5\.(1\.([1236]|10)|2\.1)\b")  # RFC 3463


class Smtp:
    def __init__(self, settings: Settings) -> None:
        self._domain = settings.domain
        self._server = read_smtp_url(str(settings.mail_url))
        self._tls = ssl.create_default_context()
        if settings.ca_file is not None:
            self._tls.load_verify_locations(settings.ca_file)

    def connection(self) -> aiosmtplib.SMTP:
        """Entering it connects, secures the line and signs in."""
        server = self._server
        return aiosmtplib.SMTP(
            hostname=server.host,
            port=server.port,
            username=server.user,
            password=server.password,
            local_hostname=f"webmail.{self._domain}",
            use_tls=server.security == "tls",
            start_tls=server.security == "starttls",
            tls_context=self._tls,
            timeout=_TIMEOUT_SECONDS,
        )

    async def send(self, email: Email) -> Outcome:
        try:
            async with self.connection() as smtp:
                return await self._hand_over(smtp, email)
        except aiosmtplib.SMTPResponseException as error:
            return Outcome(Verdict.LANE_DOWN, "mail_server_refused", error.message, error.code)
        except (aiosmtplib.SMTPException, OSError) as error:
            return Outcome(Verdict.LANE_DOWN, "mail_server_unreachable", str(error))

    async def _hand_over(self, smtp: aiosmtplib.SMTP, email: Email) -> Outcome:
        """Deals with the refusals that concern this email alone."""
        try:
            await smtp.send_message(
                self._compose(email), recipients=[email.to], timeout=_SECONDS_TO_TAKE_AN_EMAIL
            )
        except aiosmtplib.SMTPRecipientsRefused as error:
            return _judge(error.recipients[0])
        except aiosmtplib.SMTPDataError as error:
            return _judge(error)
        except aiosmtplib.SMTPNotSupported as error:
            if email.to.isascii():
                return Outcome(Verdict.LANE_DOWN, "mail_server_refused", f"mail_from: {error}")
            return Outcome(Verdict.FAILED, "email_refused", str(error))
        return DONE

    def _compose(self, email: Email) -> EmailMessage:
        message = EmailMessage()
        message["From"] = _read_sender(email.sender)
        message["To"], message["Subject"] = email.to, email.subject
        message["Date"] = formatdate(usegmt=True)
        message["Message-ID"] = make_msgid(domain=self._domain)
        message["Auto-Submitted"] = "auto-generated"  # RFC 3834: no out-of-office replies
        message.set_content(email.text)
        message.add_alternative(email.html, subtype="html")
        return message


def _read_sender(typed: str) -> Address:
    """The name may hold a comma without quotes, and the DNS name may be in Unicode."""
    name, _, address = typed.rpartition("<")
    local_part = address.strip().removeprefix("mailto:").rpartition("@")[0]
    return Address(name.strip(' "'), local_part, domain_of(typed_address(typed)))


def _judge(refusal: aiosmtplib.SMTPResponseException) -> Outcome:
    """Servers also answer 5xx to a fault in our set-up, or a spent quota, and those get mended."""
    is_final = _NO_SUCH_RECIPIENT.match(f"{refusal.code} {refusal.message}")
    verdict = Verdict.FAILED if is_final else Verdict.RETRY
    return Outcome(verdict, "email_refused", refusal.message, refusal.code)
