"""Signing in place, against the test peer's plain use of PyNaCl."""

from io import BytesIO

import pytest
from nacl.signing import SigningKey

from deploy.test_peer import signature as plain
from threadpost.protocol.signature import SignedHeaders, decode_tagged, read_if_signed, sign

KEY, OTHER = SigningKey(bytes(32)), SigningKey(bytes(range(32)))


@pytest.mark.parametrize("pieces", [[], [b"{}"], [b"a" * 300_000, b"", b"b"]])
def test_both_make_the_same_signature_and_only_that_one_verifies(pieces):
    body = b"".join(pieces)
    headers = {name.lower(): it for name, it in sign(KEY, "0.2", "a.test", 0, *pieces).items()}
    signed = SignedHeaders(*(headers[name] for name in plain.SIGNED_HEADERS))
    signature = decode_tagged(headers["x-federation-signature"], 64)
    ours, other = plain.public_key(KEY), plain.public_key(OTHER)

    assert headers["x-federation-signature"] == plain.sign(KEY, headers, body)
    assert read_if_signed([other, ours], signature, signed, BytesIO(body)) == body
    assert read_if_signed([other], signature, signed, BytesIO(body)) is None
    assert read_if_signed([ours], signature, signed, BytesIO(body + b" ")) is None
    assert read_if_signed([ours], signature, signed._replace(nonce="x"), BytesIO(body)) is None
