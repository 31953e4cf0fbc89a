"""The doctor's check of ordinary email, which is the worker's to send. It sends none."""

from collections.abc import AsyncIterator

from threadpost.admin.doctor.findings import Finding, Site, fault, fine, warning


async def check_mail(site: Site) -> AsyncIterator[Finding]:
    url = site.settings.mail_url
    if url is None:
        text = "mail_url is not set, so no reset, sign-up or invitation is sent by email."
        yield fault(text) if site.settings.signup == "open" else warning(text)
    elif url.startswith("sns://"):
        yield warning("SNS cannot be tried without sending. Ask for a password reset to try it.")
    else:
        yield await _try_smtp(site)


async def _try_smtp(site: Site) -> Finding:
    from aiosmtplib import SMTPException

    from threadpost_worker.smtp import Smtp

    try:
        async with Smtp(site.settings).connection():
            return fine("The mail server takes our connection.")
    except (SMTPException, OSError) as error:
        return fault(f"The mail server failed: {error}. Check it, and the setting mail_url.")
