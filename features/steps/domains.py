"""What operators, and accidents, do to a Domain."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from behave import given, step

from features.world.phrases import action, outcome
from features.world.tables import assert_rows
from features.world.waiting import require_serial


@step("{domains:Domains} go down")
@step("{domains:Domains} goes down")
def go_down(context, domains):
    _take_down(context, domains, lambda server: server.stop())


@step("{domains:Domains} is killed")
def get_killed(context, domains):
    _take_down(context, domains, lambda server: server.kill())


@step("{domains:Domains} comes back")
def come_back(context, domains):
    _start(context, domains)
    for person in context.cast.present:
        if person.domain in domains:
            person.sign_in()


@given("{domain:Domain} runs with these settings:")
def override_settings(context, domain):
    """Rows of a setting's name and its value in JSON, where null unsets it."""
    require_serial(context)
    rows = [context.table.headings, *context.table]
    settings = {name: json.loads(value) for name, value in rows}
    context.last_override = context.exit_stack.enter_context(ExitStack())
    context.last_override.enter_context(context.stack.domain(domain).override(**settings))


@step("its usual settings are restored")
def restore_settings(context):
    context.last_override.close()


@action("the operator of {domain:Domain} blocks {peer:Domain}")
def block(context, domain, peer):
    if peer != "peer.test":
        require_serial(context)
    context.cast.admin(domain).post(f"/peers/{context.cast.domain(peer)}/block")
    context.exit_stack.callback(unblock, context, domain, peer)


@action("the operator of {domain:Domain} unblocks {peer:Domain}")
def unblock(context, domain, peer):
    context.cast.admin(domain).post(f"/peers/{context.cast.domain(peer)}/unblock")


@outcome("{domain:Domain} has pinned the current key of {peers:Domains}")
def has_pinned(context, domain, peers):
    expected = [context.peer.descriptor_of(peer) for peer in peers]
    seen = [pin for pin in context.cast.admin(domain).items("/peers") if pin["domain"] in peers]
    assert_rows(["domain", "public_key"], expected, seen)


def _take_down(context, domains, end):
    require_serial(context)
    context.exit_stack.callback(_start, context, domains)
    context.cast.stopped.update(domains)
    _on_each(context, domains, end)


def _start(context, domains):
    _on_each(context, domains, lambda server: server.start())
    context.cast.stopped.difference_update(domains)


def _on_each(context, domains, act):
    with ThreadPoolExecutor() as pool:
        list(pool.map(act, map(context.stack.domain, domains)))
