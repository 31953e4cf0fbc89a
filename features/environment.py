"""Gives each story a fresh cast, and undoes what the story changed. See docs/stories.md."""

from contextlib import ExitStack
from functools import cache

import httpx

from features.stack import connect
from features.world import live, queues
from features.world.cast import Cast
from features.world.files import Files
from features.world.peer import TestPeer

shared_stack = cache(connect)


def before_all(context):
    # No connection is kept, since a story may restart the server at its other end.
    limits = httpx.Limits(max_keepalive_connections=0)
    context.http = httpx.Client(limits=limits, timeout=60, trust_env=False)
    context.add_cleanup(context.http.close)


def before_scenario(context, scenario):
    context.exit_stack = ExitStack()
    context.add_cleanup(context.exit_stack.close)
    context.is_serial = "serial" in scenario.effective_tags
    if "live" in scenario.effective_tags:
        live.prepare(context, scenario)
    else:
        _prepare_on_stack(context)
    context.files = Files(context.cast.token)


def after_step(context, step):
    if step.status.has_failed() and context.stack:
        print(f"The story's token is {context.cast.token}.\n{context.stack.log_tails(lines=8)}")


def _prepare_on_stack(context):
    context.stack = shared_stack()
    context.cast = Cast(context.http, context.stack)
    context.peer = TestPeer(context.http, context.stack, context.cast)
    context.faults = {}
    # Registered first, so it runs last: by then every Domain is up and every fault is gone.
    context.exit_stack.callback(queues.tidy, context)
