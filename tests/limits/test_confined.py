import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from threadpost.core.confined import Confined, TooCostly

MODULE = """
import os
from threadpost.core import confined

def work(text):
    while text == "spin":
        pass
    if text == "refuse":
        raise ValueError("is not welcome")
    return str(len(bytes(1 << 30)) if text == "grow" else os.getpid()) + text

confined._CPU_SECONDS, confined._IDLE_SECONDS = 0.2, float(os.environ["IDLE_SECONDS"])
confined.serve(work)
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Gives the child's pid, followed by the text."""
    (tmp_path / "echo.py").write_text(MODULE)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("IDLE_SECONDS", "60")
    return Confined("echo")


def test_two_children_give_each_caller_its_own_answer(run):
    texts = [f" {number}é" * 20_000 for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(run, texts))
    assert [answer.lstrip("0123456789") for answer in answers] == texts
    assert len({answer.split()[0] for answer in answers}) <= 2


@pytest.mark.parametrize("text", ["spin", "grow"])
def test_a_text_past_a_limit_fails_alone(run, text):
    with pytest.raises(TooCostly):
        run(text)
    assert run("next").endswith("next")


def test_a_refusal_keeps_its_words_and_its_child(run):
    child = run("")
    with pytest.raises(ValueError, match=r"^is not welcome$"):
        run("refuse")
    assert run("") == child


def test_a_child_that_has_idled_is_replaced(run, monkeypatch):
    monkeypatch.setenv("IDLE_SECONDS", "0.1")
    first = int(run(""))
    os.waitid(os.P_PID, first, os.WEXITED | os.WNOWAIT)
    assert int(run("")) != first


def test_a_killed_child_is_not_blamed_on_the_text(run):
    os.kill(int(run("")), signal.SIGKILL)
    with pytest.raises(OSError, match="status -9"):
        run("next")
    assert run("next").endswith("next")
