import argparse
import asyncio
from pathlib import Path

from aiohttp import web

from deploy.control import ControlFolder

from .certificates import context_for_any_host
from .controls import control_app
from .relay import Relay


async def serve(options: argparse.Namespace) -> None:
    control = ControlFolder(options.control)
    relay = Relay(dict(route.split("=") for route in options.routes), control.clock_file)
    relaying = web.ServerRunner(web.Server(relay.handle, auto_decompress=False))
    controlling = web.AppRunner(control_app(relay))
    await relaying.setup()
    await controlling.setup()
    tls = context_for_any_host(control)
    await web.TCPSite(relaying, options.host, options.tls_port, ssl_context=tls).start()
    await web.TCPSite(controlling, options.host, options.port).start()
    await asyncio.Event().wait()


parser = argparse.ArgumentParser(prog="python -m deploy.fault_proxy")
parser.add_argument("--host", default="127.0.0.1")
parser.add_argument("--port", type=int, default=8026, help="for arming faults")
parser.add_argument("--tls-port", type=int, default=8443, help="for every webmail.* host")
parser.add_argument("--control", type=Path, required=True, help="holds the CA and the clock")
parser.add_argument("routes", nargs="+", metavar="DOMAIN=HOST:PORT", help="DOMAIN may hold a *")
asyncio.run(serve(parser.parse_args()))
