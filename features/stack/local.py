"""The stack as processes on this machine. It needs nothing but Python."""

import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path, PurePosixPath

from deploy import setup
from deploy.cast import DOMAINS, CastDomain
from deploy.control import ControlFolder

from .interface import Domain, Outcome, Part, Stack, StackError
from .local_postgres import LocalPostgres
from .mail import MailSink
from .processes import Processes
from .proxy import FaultProxy
from .record import Record

HOST = "127.0.0.1"
SERVICES = {"proxy": "deploy.fault_proxy", "sink": "deploy.mail_sink", "peer": "deploy.test_peer"}


class LocalDomain(Domain):
    def __init__(self, cast: CastDomain, machine: "LocalMachine", ports: dict[str, int]) -> None:
        self._port, self._admin_port = ports[cast.nickname], ports[f"{cast.nickname}-admin"]
        self._nickname, self._processes = cast.nickname, machine.processes
        url, admin_url = f"http://{HOST}:{self._port}", f"http://{HOST}:{self._admin_port}"
        home = PurePosixPath(machine.homes / cast.nickname)
        super().__init__(cast.name, url, admin_url, home, machine.control)

    def is_running(self, part: Part) -> bool:
        return self._processes.is_running(self._process(part))

    def execute(self, command: Sequence[str], stdin: str = "") -> Outcome:
        done = subprocess.run(
            self._with_settings(command),
            input=stdin,
            capture_output=True,
            text=True,
            cwd=self.home,
            env=setup.inherited_environment(),
        )
        return Outcome(done.returncode, done.stdout, done.stderr)

    def read(self, path: PurePosixPath) -> bytes:
        return Path(path).read_bytes()

    def _launch(self, part: Part) -> None:
        ports = ["--host", HOST, "--port", self._port, "--admin-port", self._admin_port]
        arguments = ["serve", "--no-worker", *ports] if part == "api" else ["worker"]
        command = self._with_settings(["threadpost", *arguments])
        self._processes.start(self._process(part), command, env=setup.inherited_environment())

    def _end(self, parts: Sequence[Part], force: bool) -> None:
        self._processes.end(map(self._process, parts), signal.SIGKILL if force else signal.SIGTERM)

    def _log(self, part: Part, lines: int) -> str:
        return self._processes.log_tail(self._process(part), lines)

    def _process(self, part: Part) -> str:
        return f"{self._nickname}-{part}"

    def _with_settings(self, command: Sequence[object]) -> list[object]:
        return [setup.WITH_SETTINGS, self.control.settings_file(self.name), *command]


class LocalMachine:
    """Starts and ends a local stack, which lives in one folder."""

    def __init__(self, stack_folder: Path) -> None:
        self.folder = stack_folder / "local"
        self.homes = self.folder / "homes"
        self.control = ControlFolder(self.folder / "control")
        self.processes = Processes(self.folder / "logs")
        self.postgres = LocalPostgres(self.folder / "postgres", self.processes)

    def up(self, record: Record) -> None:
        ports = record.ports
        setup.prepare_control_folder(self.control)
        self._start_services(ports)
        url = self.postgres.start(ports["postgres"]) if record.database == "postgres" else None
        proxy, sns, smtp = (f"{HOST}:{ports[name]}" for name in ("proxy-tls", "sink", "smtp"))
        wiring = setup.Wiring(self.control, self.homes, ports, proxy, sns, smtp, url)
        try:
            setup.prepare_domains(wiring)
        except setup.SetupFailed as failure:
            raise StackError(str(failure)) from None

    def down(self, reset: bool) -> None:
        self.processes.end(name for name in self.processes.running() if name != "postgres")
        self.postgres.stop()
        if reset and self.folder.exists():
            self.postgres.delete()
            shutil.rmtree(self.folder)

    def stack(self, record: Record) -> Stack:
        ports = record.ports
        return Stack(
            kind="local",
            database=record.database,
            domains={cast.name: LocalDomain(cast, self, ports) for cast in DOMAINS},
            control=self.control,
            proxy=FaultProxy(f"http://{HOST}:{ports['proxy']}"),
            mail=MailSink(f"http://{HOST}:{ports['sink']}"),
            peer_url=f"http://{HOST}:{ports['peer']}",
            proxy_address=f"{HOST}:{ports['proxy-tls']}",
            process_folder=self.processes.folder,
            postgres=partial(self.postgres.start, ports["postgres"]),
            check_services=self._check_services,
        )

    def _start_services(self, ports: dict[str, int]) -> None:
        routes = [f"{cast.name}={HOST}:{ports[cast.nickname]}" for cast in DOMAINS]
        routes += [f"{name}={HOST}:{ports['peer']}" for name in ("peer.test", "*.peer.test")]
        control, key_file = self.control, self.control.path / "peer.key"
        arguments = {
            "proxy": ["--tls-port", ports["proxy-tls"], "--control", control.path, *routes],
            "sink": ["--smtp-port", ports["smtp"]],
            "peer": ["--key-file", key_file],
        }
        for name, module in SERVICES.items():
            command = [sys.executable, "-m", module, "--host", HOST, "--port", ports[name]]
            self.processes.start(name, command + arguments[name], env=setup.inherited_environment())

    def _check_services(self) -> None:
        for name in SERVICES:
            if not self.processes.is_running(name):
                raise StackError(f"The {name} has exited:\n{self.processes.log_tail(name, 15)}")
