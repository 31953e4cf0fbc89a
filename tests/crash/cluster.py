"""Three Domains as real processes, each with its own clock, and the fault proxy between them."""

import sys
from contextlib import ExitStack, closing, suppress

import httpx

from deploy.control import ControlFolder, replace_text
from features.stack.processes import Processes
from tests.support.domain import UNLIMITED, Domain
from tests.support.installation import Installation
from tests.support.machine import eventually


class Site:
    """It speaks plain HTTP, since the proxy ends TLS."""

    def __init__(self, network, name, database_url, proxy_port):
        self.name, self.clock_file = name, network.folder / f"{name}.offset"
        settings = {"database_url": database_url, "clock_offset_file": self.clock_file}
        self.domain = Domain(network, name, settings)
        self.domain.url = f"http://127.0.0.1:{self.domain.port}"
        self.people = [self.domain.person(local_part) for local_part in ("kim", "lee")]
        self.installation = Installation.of(self.domain)
        self.installation.settings |= {"connect_to": {"*": f"127.0.0.1:{proxy_port}"}, **UNLIMITED}

    def start(self):
        self.process = self.installation.spawn("serve", "--port", self.domain.port)

    def set_clock(self, offset):
        replace_text(self.clock_file, str(offset))


class Cluster:
    def __init__(self, network, new_database):
        self._network, self._new_database = network, new_database
        self._offset = 0

    def __enter__(self):
        with ExitStack() as stack:
            tls_port = self._network.route("proxy")
            self.sites = []
            for name in ("a.test", "b.test", "c.test"):
                site = Site(self._network, name, self._new_database(), tls_port)
                stack.callback(site.domain.db.close)
                stack.enter_context(site.installation)
                site.start()
                self.sites.append(site)
            self._start_proxy(stack, tls_port)
            for site in self.sites:
                site.process.started()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def _start_proxy(self, stack, tls_port):
        control, port = ControlFolder(self._network.folder), self._network.route("controls")
        self._network.authority.private_key_pem.write_to_path(control.ca_key_file)
        control.clock_file.parent.mkdir()
        control.clock_file.write_text("0")
        options = ["--control", control.path, "--port", port, "--tls-port", tls_port]
        routes = [f"{site.name}=127.0.0.1:{site.domain.port}" for site in self.sites]
        command = [sys.executable, "-m", "deploy.fault_proxy", *options, *routes]
        process = Processes(control.path).start("proxy", command)
        stack.callback(process.wait)
        stack.callback(process.kill)
        client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False)
        self.proxy = stack.enter_context(closing(client))
        eventually(self._proxy_answers, 180)

    def _proxy_answers(self):
        with suppress(httpx.TransportError):
            return self.proxy.get("/healthz").is_success

    def pass_time(self, seconds):
        """On every clock, which also ends any skew."""
        self._offset += seconds
        for site in self.sites:
            site.set_clock(self._offset)

    def skew(self, site, seconds):
        site.set_clock(self._offset + seconds)
