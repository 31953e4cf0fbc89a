"""Many peers on one listener, each the stories' test peer: the plain protocol, with no batches."""

import asyncio
import json
import ssl
import threading
import time
from collections import defaultdict

import common
from aiohttp import web
from common import HOST
from nacl.signing import SigningKey

from deploy.test_peer.server import Peer


class Crowd(Peer):
    """Make it before the Domains, which are given its routes."""

    def __init__(self, rig, count, seconds_to_answer=0):
        super().__init__(SigningKey.generate())
        self.names = [f"p{number}.test" for number in range(count)]
        self.seconds_to_answer = seconds_to_answer
        self.arrivals = []
        hosts, folder = [f"webmail.{name}" for name in self.names], rig.data / "crowd"
        folder.mkdir()
        common.make_cert(rig.ca, folder, ",".join(f"DNS:{host}" for host in hosts))
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(folder / "tls.pem", folder / "tls.key")
        [port] = common.free_ports(1)
        rig.routes |= dict.fromkeys(hosts, f"{HOST}:{port}")
        threading.Thread(target=asyncio.run, args=[self._serve(port, tls)], daemon=True).start()
        common.wait_for_port(port)

    async def _serve(self, port, tls):
        runner = web.AppRunner(self.application(), access_log=None)
        await runner.setup()
        await web.TCPSite(runner, HOST, port, ssl_context=tls, backlog=1024).start()
        await asyncio.Event().wait()

    async def receive(self, request):
        answer = await super().receive(request)
        self.arrivals.append(time.perf_counter())
        await asyncio.sleep(self.seconds_to_answer)
        return answer

    def await_requests(self, count):
        """When the last of that many arrived, counted from the start."""
        common.wait_until(lambda: len(self.arrivals) >= count, "the peers were not all reached")
        return self.arrivals[count - 1]

    def bodies(self):
        """What each peer has been sent, in order, without the notices."""
        bodies = defaultdict(list)
        for request in self.received:
            message = json.loads(request["body"])["message"]
            if not message.get("notice"):
                bodies[request["to"]].append(message["body"])
        return bodies
