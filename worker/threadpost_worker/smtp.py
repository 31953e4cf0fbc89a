"""Ordinary email by SMTP, through the operator's mail server."""

import ssl
from email.message import EmailMessage
from email.utils import formatdate, make_msgid, parseaddr

import aiosmtplib

from threadpost.accounts.templates import Email
from threadpost.core.mail_url import read_smtp_url
from threadpost.core.settings import Settings
from threadpost.outbox.outcomes import DONE, Outcome, Verdict

_TIMEOUT_SECONDS = 30
_SIGN_IN_FIRST = 530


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
        sender = parseaddr(email.sender)[1]
        try:
            await smtp.send_message(self._compose(email), sender=sender, recipients=[email.to])
        except aiosmtplib.SMTPRecipientsRefused as error:
            return _judge(error.recipients[0])
        except aiosmtplib.SMTPDataError as error:
            return _judge(error)
        except aiosmtplib.SMTPNotSupported as error:
            return Outcome(Verdict.FAILED, "email_refused", str(error))
        return DONE

    def _compose(self, email: Email) -> EmailMessage:
        message = EmailMessage()
        message["From"], message["To"], message["Subject"] = email.sender, email.to, email.subject
        message["Date"] = formatdate(usegmt=True)
        message["Message-ID"] = make_msgid(domain=self._domain)
        message["Auto-Submitted"] = "auto-generated"  # RFC 3834: no out-of-office replies
        message.set_content(email.text)
        message.add_alternative(email.html, subtype="html")
        return message


def _judge(refusal: aiosmtplib.SMTPResponseException) -> Outcome:
    """A refusal on grounds of policy (5.7.x) is usually our set-up's fault, and can be mended."""
    is_policy = refusal.code == _SIGN_IN_FIRST or refusal.message.startswith("5.7.")
    verdict = Verdict.FAILED if refusal.code >= 500 and not is_policy else Verdict.RETRY
    return Outcome(verdict, "email_refused", refusal.message, refusal.code)
