import math
import re
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from tests.support.machine import eventually
from threadpost.files.store import open_blob_store
from threadpost.transfer.backup import back_up

ALERTS = Path(__file__).parents[2] / "deploy/recipes/alerts.yaml"


def ask(domain, token_file="metrics.token", path="/metrics"):
    token = (domain.data_dir / token_file).read_text().strip()
    return domain.client(domain.admin.base_url.copy_with(path="/"), token).get(path)


def scrape(domain):
    families = text_string_to_metric_families(ask(domain).raise_for_status().text)
    return {
        " ".join([sample.name.removeprefix("threadpost_"), *sample.labels.values()]): sample.value
        for family in families
        for sample in family.samples
    }


def test_metrics_have_a_token_of_their_own_and_are_not_public(a):
    assert ask(a).status_code == 200
    assert ask(a, "admin.token").status_code == 401
    assert ask(a, path="/admin/accounts").status_code == 401
    assert "threadpost_jobs" not in a.http.get("/metrics").text


def test_metrics_follow_the_worker_the_queue_and_backups(network, tmp_path):
    a = network.add("a.test", worker=False)
    a.person("alice").write("bob@down.test")
    network.pass_time(hours=2)
    seen = scrape(a)
    assert seen["worker_heartbeat_age_seconds"] == seen["backup_age_seconds"] == math.inf
    assert (seen["jobs queued"], seen["responses_total 201"], seen["database_up"]) == (1, 1, 1)
    assert seen["oldest_delivery_age_seconds"] >= 7200
    assert seen["disk_free_bytes"] > seen["disk_floor_bytes"] > 0

    a.restart()
    back_up(a.db, open_blob_store(a.db.settings), tmp_path / "backup.zip", print)
    eventually(lambda: scrape(a)["jobs delayed"] == 1)
    eventually(lambda: scrape(a)["worker_heartbeat_age_seconds"] < 120)
    assert scrape(a)["backup_age_seconds"] < 300


def test_the_example_alerts_name_only_metrics_that_exist(a):
    named = set(re.findall(r"threadpost_(\w+)", ALERTS.read_text()))
    assert named and named <= {name.split()[0] for name in scrape(a)}
