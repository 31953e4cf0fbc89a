import sys

import pytest

from features.stack.interface import answers, wait_for
from features.stack.ports import choose_ports
from features.stack.processes import Processes


@pytest.fixture(scope="module")
def ports():
    return choose_ports(prefer_documented=False)


@pytest.fixture(scope="module")
def start_service(tmp_path_factory):
    processes = Processes(tmp_path_factory.mktemp("processes"))

    def start(module, port, *arguments):
        processes.start(module, [sys.executable, "-m", module, "--port", port, *arguments])
        wait_for(lambda: answers(f"http://127.0.0.1:{port}/healthz"), module)
        return f"http://127.0.0.1:{port}"

    yield start
    processes.end(processes.running())
