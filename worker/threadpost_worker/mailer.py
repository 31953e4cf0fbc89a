"""Sending ordinary email, by whichever way `mail_url` names."""

from collections.abc import Awaitable, Callable
from functools import cached_property
from typing import TYPE_CHECKING

from threadpost.accounts.emails import ENCODED_WORD, Letter, write_letter
from threadpost.core.database import Database
from threadpost.outbox.jobs import Job
from threadpost.outbox.outcomes import Outcome, Verdict

if TYPE_CHECKING:
    from threadpost.accounts.templates import Email, Templates


class Mailer:
    """Its libraries are imported with the first email, since many Domains send none."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def send(self, job: Job) -> Outcome:
        if self._db.settings.mail_url is None:
            return Outcome(Verdict.LANE_DOWN, "mail_not_set_up", "Set mail_url.")
        letter = await self._db.write(write_letter, job)
        if letter is None:
            return Outcome(Verdict.DONE, detail="Not sent: its link is no longer good.")
        if ENCODED_WORD in letter.to:
            return Outcome(Verdict.FAILED, "email_refused", "No email header can hold its address.")
        return await self._post(letter)

    async def _post(self, letter: Letter) -> Outcome:
        from jinja2 import TemplateError

        try:
            email = self._templates.render(letter)
        except (TemplateError, UnicodeDecodeError) as error:
            return Outcome(Verdict.RETRY, "bad_template", f"{letter.template}: {error}")
        return await self._transport(email)

    @cached_property
    def _templates(self) -> "Templates":
        from threadpost.accounts.templates import Templates

        return Templates(self._db.settings)

    @cached_property
    def _transport(self) -> Callable[["Email"], Awaitable[Outcome]]:
        settings = self._db.settings
        if str(settings.mail_url).startswith("sns://"):
            from threadpost_worker.sns import Sns

            return Sns(settings).send
        from threadpost_worker.smtp import Smtp

        return Smtp(settings).send
