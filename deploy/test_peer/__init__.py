"""A Domain that knows only the plain protocol, and breaks it on request.

It is written from docs/protocol.md and imports nothing from the product, so a misreading of the
protocol cannot hide by being on both ends of the wire.

`server` listens and records, `envelope` and `request` send, `conformance` judges what was heard.
"""

VERSION = "0.2"
DESCRIPTOR_PATH = "/.well-known/webmail-federation"
INBOUND_PATH = "/api/v1/federation/inbound"
