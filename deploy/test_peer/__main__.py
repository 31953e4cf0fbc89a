"""Serves the test peer over plain HTTP; the fault proxy ends TLS in front of it."""

import argparse
from base64 import b64decode, b64encode
from pathlib import Path

from aiohttp import web
from nacl.signing import SigningKey

from .server import Peer

parser = argparse.ArgumentParser(prog="python -m deploy.test_peer", description=__doc__)
parser.add_argument("--host", default="127.0.0.1")
parser.add_argument("--port", type=int, required=True)
parser.add_argument("--key-file", type=Path, required=True, help="a base64 seed; made if missing")
arguments = parser.parse_args()

if not arguments.key_file.exists():
    arguments.key_file.write_bytes(b64encode(bytes(SigningKey.generate())))
peer = Peer(SigningKey(b64decode(arguments.key_file.read_bytes())))
web.run_app(peer.application(), host=arguments.host, port=arguments.port, shutdown_timeout=1)
