"""Certificates from the stack's CA, made when a host is first asked for."""

import ssl
from functools import cache

import trustme

from deploy.control import ControlFolder


def context_for_any_host(control: ControlFolder) -> ssl.SSLContext:
    authority = trustme.CA.from_pem(control.ca_file.read_bytes(), control.ca_key_file.read_bytes())

    @cache
    def context_for(host: str) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert(host).configure_cert(context)
        return context

    def choose(connection: ssl.SSLObject, host: str | None, _: ssl.SSLContext) -> None:
        if host:
            connection.context = context_for(host)

    listening = context_for("proxy.invalid")
    listening.sni_callback = choose
    return listening
