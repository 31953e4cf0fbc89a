"""`/metrics`, for Prometheus. Requests are this process's; the rest is the whole Domain's."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from fastapi import Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from sqlalchemy.exc import OperationalError

from threadpost.admin.disk import free_bytes
from threadpost.admin.traffic import Traffic
from threadpost.admin.vitals import Vitals, read_vitals
from threadpost.core.database import Database
from threadpost.core.settings import Settings


async def show_metrics(db: Database, traffic: Traffic) -> Response:
    """Also without the database, when they are needed most."""
    try:
        vitals = await db.read_at_length(read_vitals)
    except OperationalError:
        vitals = None
    text = generate_latest(_Scrape(db.settings, traffic, vitals))
    return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)


@dataclass(frozen=True)
class _Scrape:
    settings: Settings
    traffic: Traffic
    vitals: Vitals | None

    def collect(self) -> Iterator[Metric]:
        yield from ProcessCollector(registry=None).collect()
        yield from _of_traffic(self.traffic)
        free, floor = free_bytes(self.settings), self.settings.min_free_disk_bytes
        yield _gauge("disk_free_bytes", "Free disk at the data folder.", free)
        yield _gauge("disk_floor_bytes", "Below this, new mail is refused.", floor)
        yield _gauge("database_up", "Whether the database answers.", self.vitals is not None)
        if self.vitals is not None:
            yield from _of_vitals(self.vitals)


def _of_traffic(traffic: Traffic) -> Iterator[Metric]:
    answers = CounterMetricFamily("threadpost_responses", "Answers, by status.", labels=["status"])
    yield _with_samples(answers, traffic.statuses)
    waited = "Time until the answers began."
    yield CounterMetricFamily("threadpost_response_seconds", waited, traffic.seconds)


def _of_vitals(vitals: Vitals) -> Iterator[Metric]:
    yield _gauge("worker_heartbeat_age_seconds", "Since any worker's last.", vitals.heartbeat_age)
    yield _gauge("backup_age_seconds", "Since the last whole backup.", vitals.backup_age)
    yield _gauge("oldest_delivery_age_seconds", "Of those waiting.", vitals.oldest_delivery_age)
    yield _gauge("paused_lanes", "Peers and services that are waited for.", vitals.paused_lanes)
    unfinished = GaugeMetricFamily("threadpost_jobs", "Unfinished jobs.", labels=["state"])
    yield _with_samples(unfinished, vitals.jobs)


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"threadpost_{name}", meaning, value)


def _with_samples(
    family: CounterMetricFamily | GaugeMetricFamily, values: Mapping[Any, int]
) -> Metric:
    for label, value in sorted(values.items()):
        family.add_metric([str(label)], value)
    return family
