"""Clients for the stack's own plain HTTP ports."""

import ssl

import httpx

# Loading the system's CAs costs more than most requests, and nothing here needs them.
_TRUST_NOBODY = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def plain_client(base_url: str = "") -> httpx.Client:
    return httpx.Client(base_url=base_url, timeout=60, trust_env=False, verify=_TRUST_NOBODY)
