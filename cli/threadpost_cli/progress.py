"""A progress bar, where there is a terminal to show it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from threadpost.admin.progress import Progress


@contextmanager
def showing_progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich import console, progress

    with progress.Progress(
        console=console.Console(stderr=True), transient=True, redirect_stdout=False
    ) as bars:
        tasks: dict[str, progress.TaskID] = {}

        def show(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage)
            bars.update(tasks[stage], completed=done, total=total)

        yield show
