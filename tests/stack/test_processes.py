import subprocess

from features.stack.processes import Processes


def test_a_process_is_found_and_ended_by_someone_who_did_not_start_it(tmp_path):
    process = Processes(tmp_path).start("sleeper", ["sleep", 600])
    later = Processes(tmp_path)
    assert later.running() == ["sleeper"]
    later.end(["sleeper"])
    assert (later.running(), process.wait()) == ([], -15)


def test_a_pid_that_has_gone_to_a_stranger_is_left_alone(tmp_path):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, start_new_session=True) as stranger:
        (tmp_path / "gone.pid").write_text(str(stranger.pid))
        Processes(tmp_path).end(["gone"])
    assert stranger.returncode == 0
