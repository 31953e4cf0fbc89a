"""What the workers still have to do, as the admin API shows it."""

import json
from datetime import datetime

from .api import Refused


def unfinished_jobs(context) -> list[tuple[str, dict]]:
    """This story's jobs, each with the Domain that holds it."""
    cast = context.cast
    return [
        (domain, job)
        for domain in cast.running_domains
        for job in cast.admin(domain).items("/queue")
        if cast.token in json.dumps(job) or job["thread_id"] in cast.thread_ids
    ]


def due_jobs(context) -> list[dict]:
    """Those that a worker is at, or will be without the clock moving."""
    now, jobs = context.stack.clock.now(), [job for _, job in unfinished_jobs(context)]
    return [job for job in jobs if datetime.fromisoformat(job["next_attempt_at"]) <= now]


def tidy(context) -> None:
    """Drops the story's jobs and ends the pauses that it caused, so the next one meets neither."""
    for domain, job in unfinished_jobs(context):
        try:
            context.cast.admin(domain).delete(f"/queue/{job['id']}")
        except Refused as refusal:
            if not refusal.answer.startswith("404"):  # It may have finished since it was listed.
                raise
    if context.is_serial:
        for domain in context.cast.running_domains:
            context.cast.admin(domain).post("/queue/retry")
