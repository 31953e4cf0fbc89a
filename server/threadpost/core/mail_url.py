"""Reading the setting `mail_url`. No error repeats it, since it may hold a password."""

import ipaddress
import re
from typing import Literal, NamedTuple
from urllib.parse import unquote, urlsplit

_TOPIC = re.compile(r"sns://arn:[\w-]+:sns:[\w-]+:\d+:[\w-]+")
_FORMS = "smtps://user:password@host:port, smtp://… or sns://arn:aws:sns:region:account:topic"


class SmtpServer(NamedTuple):
    host: str
    port: int
    user: str | None
    password: str | None
    security: Literal["tls", "starttls", "none"]


def check_mail_url(url: str) -> str:
    if not _TOPIC.fullmatch(url):
        read_smtp_url(url)
    return url


def read_smtp_url(url: str) -> SmtpServer:
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
    except ValueError:
        host = None
    if not host or parts.scheme not in ("smtp", "smtps") or parts.path.strip("/") or parts.fragment:
        raise ValueError(f"must look like {_FORMS}, with any / ? or # in a password %-encoded")
    if parts.query and (parts.scheme, parts.query.lower()) != ("smtp", "tls=off"):
        raise ValueError("its only option is ?tls=off, after smtp://")
    user, password = (part and unquote(part) for part in (parts.username, parts.password))
    if parts.scheme == "smtps":
        return SmtpServer(host, port or 465, user, password, "tls")
    is_plain = parts.query or _is_loopback(host)
    return SmtpServer(host, port or 587, user, password, "none" if is_plain else "starttls")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
