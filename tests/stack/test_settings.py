import subprocess

import pytest

from deploy.control import ControlFolder
from deploy.setup import WITH_SETTINGS


@pytest.fixture
def control(tmp_path):
    control = ControlFolder(tmp_path)
    control.set_defaults("a.test", {"THREADPOST_SIGNUP": "open"})
    return control


def seen(control, variable):
    command = [WITH_SETTINGS, control.settings_file("a.test"), "printenv", variable]
    return subprocess.run(command, capture_output=True, text=True).stdout.removesuffix("\n")


def test_an_override_reaches_a_process_as_written_and_ends_with_its_block(control):
    override = {"allowed_peers": ["it's $HOME"], "signup": None}
    with control.overriding("a.test", override, then=lambda: None):
        assert seen(control, "THREADPOST_ALLOWED_PEERS") == '["it\'s $HOME"]'
        assert seen(control, "THREADPOST_SIGNUP") == ""
    assert control.settings("a.test") == {"THREADPOST_SIGNUP": "open"}


def test_an_override_that_was_never_undone_can_be_dropped(control):
    with control.overriding("a.test", {"signup": "closed"}, then=lambda: None):
        assert control.drop_overrides("a.test")
        assert seen(control, "THREADPOST_SIGNUP") == "open"
        assert not control.drop_overrides("a.test")
