"""Several Domains that reach each other over TLS on loopback, and nothing else."""

import socket
import ssl
from contextlib import ExitStack

from tests.support.domain import Domain
from tests.support.machine import eventually
from threadpost.core.durable_files import replacing


def on_sqlite():
    """No URL, so the database is the file in the data folder."""


class Network:
    def __init__(self, folder, authority, new_database=on_sqlite):
        self.folder, self.authority, self.new_database = folder, authority, new_database
        self.domains = {}
        self.ca_file = folder / "ca.pem"
        authority.cert_pem.write_to_path(self.ca_file)
        self.tls = ssl.create_default_context(cafile=self.ca_file)
        self.offset_file, self._offset = folder / "offset", 0
        self._stack = ExitStack()
        self.routes = {"*": self._reserve_port()}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for domain in self.domains.values():
            domain.begin_to_stop()  # together, since each takes a few ticks of its servers
        self._stack.close()

    def _reserve_port(self):
        """Bound and never listening: connecting is refused, and no other test is given the port."""
        holder = self._stack.enter_context(socket.socket())
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{holder.getsockname()[1]}"

    def route(self, name):
        """The port at which every Domain looks for `name`."""
        host = f"webmail.{name}"
        if host not in self.routes:
            self.routes[host] = self._reserve_port()
        return int(self.routes[host].rpartition(":")[2])

    def add(self, name, *, worker=True, **settings):
        domain = self.domains[name] = Domain(self, name, settings)
        self._stack.callback(domain.close)
        domain.start(worker=worker)
        return domain

    def add_external(self, name):
        """A name that runs no Domain: its host answers with another's certificate."""
        self.routes[f"webmail.{name}"] = f"127.0.0.1:{next(iter(self.domains.values())).port}"

    def pass_time(self, **duration):
        """Moves every Domain's clock forward, by `seconds`, `minutes`, `hours` or `days`."""
        units = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86400}
        self._offset += sum(units[unit] * amount for unit, amount in duration.items())
        with replacing(self.offset_file) as file:
            file.write(str(self._offset).encode())

    def drain(self):
        """Waits until no Domain has a delivery, or a job that is due, left to do."""
        eventually(lambda: not any(one.busy_jobs() for one in [*self.domains.values()] * 2))
