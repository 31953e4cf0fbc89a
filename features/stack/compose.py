"""The stack of compose.yaml, as the runner's container sees it, driven through the Docker SDK."""

import io
import os
import tarfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path, PurePosixPath

import docker
from docker.models.containers import Container

from deploy.cast import DOMAINS, CastDomain
from deploy.control import ControlFolder
from deploy.setup import COMPOSE_POSTGRES

from .interface import GRACE_SECONDS, Domain, Outcome, Part, Stack, StackError
from .mail import MailSink
from .proxy import FaultProxy
from .record import Record

CONTROL = ControlFolder(Path("/control"))
ONE_OFF_LABEL = "threadpost.one-off"


class Project:
    """A compose project's containers, found by label, since their names vary by version."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.engine = docker.from_env(timeout=180)

    def container(self, service: str) -> Container:
        labels = [
            f"com.docker.compose.project={self.name}",
            f"com.docker.compose.service={service}",
        ]
        for container in self.engine.containers.list(all=True, filters={"label": labels}):
            return container
        raise StackError(f"The stack has no container for {service}. Run ./up.sh --docker.")

    def log_tail(self, service: str, lines: int) -> str:
        return self.container(service).logs(tail=lines).decode(errors="replace").rstrip()

    def remove_one_offs(self) -> None:
        """Runners and commands that a killed run left behind."""
        label = f"{ONE_OFF_LABEL}={self.name}"
        for found in self.engine.api.containers(all=True, filters={"label": label}):
            self.engine.api.remove_container(found["Id"], force=True, v=True)


class ComposeDomain(Domain):
    def __init__(self, cast: CastDomain, project: Project) -> None:
        self._nickname, self._project = cast.nickname, project
        api, home = f"http://{self._service('api')}", PurePosixPath("/homes", cast.nickname)
        super().__init__(cast.name, f"{api}:8000", f"{api}:9000", home, CONTROL)

    def is_running(self, part: Part) -> bool:
        return self._container(part).status == "running"

    def execute(self, command: Sequence[str], stdin: str = "") -> Outcome:
        """In a container of its own, since the Domain's may be stopped."""
        api = self._container("api")
        container = self._project.engine.containers.create(
            api.attrs["Image"],
            entrypoint=["sh", "-c", 'printf %s "$STDIN" | with-settings "$@"', "sh"],
            command=[str(self.control.settings_file(self.name)), *command],
            environment={"STDIN": stdin},
            working_dir=str(self.home),
            volumes_from=[api.id],
            network=f"{self._project.name}_internal",
            dns=["127.0.0.1"],
            labels={ONE_OFF_LABEL: self._project.name},
        )
        try:
            container.start()
            status = container.wait()["StatusCode"]
            stdout, stderr = container.logs(stderr=False), container.logs(stdout=False)
            return Outcome(status, stdout.decode(), stderr.decode())
        finally:
            container.remove(force=True, v=True)

    def read(self, path: PurePosixPath) -> bytes:
        chunks, _ = self._container("api").get_archive(str(path))
        with tarfile.open(fileobj=io.BytesIO(b"".join(chunks))) as archive:
            return archive.extractfile(path.name).read()

    def _launch(self, part: Part) -> None:
        self._container(part).start()

    def _end(self, parts: Sequence[Part], force: bool) -> None:
        def end(container: Container) -> None:
            if force:
                container.kill()
            else:
                container.stop(timeout=GRACE_SECONDS)
            container.wait()

        with ThreadPoolExecutor() as pool:
            list(pool.map(end, map(self._container, filter(self.is_running, parts))))

    def _log(self, part: Part, lines: int) -> str:
        return self._project.log_tail(self._service(part), lines)

    def _container(self, part: Part) -> Container:
        return self._project.container(self._service(part))

    def _service(self, part: Part) -> str:
        return f"{self._nickname}-{part}"


def compose_stack(record: Record) -> Stack:
    if "STACK_IN_RUNNER" not in os.environ:
        raise StackError("The Docker stack's network is internal. Run the stories with ./run.sh.")
    project = Project(record.project)
    return Stack(
        kind="docker",
        database=record.database,
        domains={cast.name: ComposeDomain(cast, project) for cast in DOMAINS},
        control=CONTROL,
        proxy=FaultProxy("http://proxy:8026"),
        mail=MailSink("http://sink:4566"),
        peer_url="http://peer:8000",
        proxy_address="proxy:8443",
        process_folder=Path("/tmp/processes"),
        postgres=lambda: COMPOSE_POSTGRES,
        check_services=partial(_check_services, project),
    )


def _check_services(project: Project) -> None:
    for service in ("proxy", "sink", "peer", "gateway", "postgres"):
        if project.container(service).status != "running":
            raise StackError(f"The {service} has exited:\n{project.log_tail(service, 15)}")
