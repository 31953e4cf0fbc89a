"""The wording of ordinary email. A file in the data folder's `templates` replaces ours.

`NAME.txt` starts with its `Subject:` line and a blank line. `NAME.html` says the same in HTML.
"""

from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateError, select_autoescape

from threadpost.accounts.emails import ENCODED_WORD, Letter
from threadpost.core.settings import Settings

BUILT_IN = Path(__file__).parent.parent / "templates"


class Email(NamedTuple):
    sender: str
    to: str
    subject: str
    text: str
    html: str


class Templates:
    def __init__(self, settings: Settings) -> None:
        self._sender = settings.mail_from or f"no-reply@{settings.domain}"
        self._jinja = Environment(
            loader=FileSystemLoader([settings.data_dir / "templates", BUILT_IN], "utf-8-sig"),
            autoescape=select_autoescape(),
            undefined=StrictUndefined,
            keep_trailing_newline=True,
            cache_size=0,  # so that a new file takes effect without a restart
        )
        self._jinja.globals |= {"domain": settings.domain, "base_url": settings.base_url}

    def render(self, letter: Letter) -> Email:
        values = {"to": letter.to} | letter.values
        plain = self._jinja.get_template(f"{letter.template}.txt").render(values)
        heading, _, text = plain.lstrip().partition("\n")
        label, _, subject = heading.partition(":")
        if label.lower() != "subject":
            raise TemplateError("its first line must start with `Subject:`")
        subject = " ".join(subject.split()).replace(ENCODED_WORD, "= ?")
        html = self._jinja.get_template(f"{letter.template}.html").render(values, subject=subject)
        return Email(self._sender, letter.to, subject, text.lstrip(), html)
