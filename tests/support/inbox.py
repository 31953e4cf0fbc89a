"""A real SMTP server on loopback, and the links in the email that it has taken."""

import asyncio
import re
import threading

from aiosmtpd.smtp import SMTP

from deploy.mail_sink import Sink
from tests.support.machine import eventually, free_port


class Inbox(Sink):
    """`options` are those of aiosmtpd's SMTP. `refusal`, while set, answers every recipient."""

    def __init__(self, tls=None, **options):
        super().__init__()
        self.port, self.refusal = free_port(), None
        self.url = f"smtp://127.0.0.1:{self.port}"
        self._tls, self._options = tls, options
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self):
        self._thread.start()
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()

    def start(self):
        def session():
            return SMTP(self, hostname="inbox", enable_SMTPUTF8=True, **self._options)

        self._server = self._run(
            self._loop.create_server(session, "127.0.0.1", self.port, ssl=self._tls)
        )

    def stop(self):
        async def close():
            self._server.close()

        self._run(close())

    def _run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if self.refusal is None:
            envelope.rcpt_tos.append(address)
        return self.refusal or "250 OK"

    def to(self, address):
        return [email for email in self.emails if address in email["to"]]

    def nth(self, address, count=1):
        """Waits for that address's `count`th email."""
        return eventually(lambda: self.to(address)[count - 1 :])[0]

    def token(self, address, purpose, count=1):
        return token_in(self.nth(address, count)["text"], purpose)


def token_in(text, purpose):
    [token] = re.findall(rf"/#/{purpose}/(\w+)", text)
    return token
