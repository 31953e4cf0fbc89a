"""The certificate that we serve. A renewed one is picked up by the next connection."""

import ssl
from pathlib import Path

import structlog

from threadpost.core.errors import SetupError

log = structlog.get_logger()


class Certificate:
    def __init__(self, cert: Path, key: Path) -> None:
        self._files = cert, key
        try:
            self._seen = self._stamp()
            self.context = self._latest = self._load()
        except OSError as error:
            raise SetupError(f"{cert} and {key} are no certificate and key: {error}.") from None
        self.context.sni_callback = self._on_handshake  # also called when a client names no host

    def _stamp(self) -> list[tuple[int, int, int]]:
        return [(one.st_ino, one.st_ctime_ns, one.st_size) for one in map(Path.stat, self._files)]

    def _load(self) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(*self._files, password="")
        return context

    def _on_handshake(self, connection: ssl.SSLSocket | ssl.SSLObject, *_: object) -> None:
        """A pair that is half replaced does not load, and the last good one goes on serving."""
        try:
            if (stamp := self._stamp()) != self._seen:
                self._seen = stamp
                self._latest = self._load()
                log.info("certificate_reloaded")
        except OSError as error:
            log.warning("certificate_unreadable", reason=str(error))
        connection.context = self._latest
