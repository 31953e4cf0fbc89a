"""Signing keys, and the descriptors that publish them."""

from behave import given, step

from deploy.test_peer import DESCRIPTOR_PATH
from deploy.test_peer.conformance import descriptor_faults
from deploy.test_peer.signature import public_key
from features.world.phrases import outcome
from features.world.waiting import require_serial


@step("{domain:Domain} rotates its key")
def rotate(context, domain):
    require_serial(context)
    context.stack.domain(domain).rotate_key()


@given("the test peer has copied the key of {domain:Domain}")
def copy_key(context, domain):
    context.peer.copied_key = context.peer.key_of(domain)


@outcome("{domain:Domain} publishes the copied key as {role:w}")
@outcome("{domain:Domain} no longer publishes the copied key")
def publishes(context, domain, role=None):
    descriptor = context.peer.descriptor_of(domain)
    roles = dict.fromkeys(descriptor.get("previous_public_keys", []), "retired")
    roles[descriptor["public_key"]] = "current"
    key = public_key(context.peer.copied_key)
    assert roles.get(key) == role, f"The copied key is {key}, and {domain} publishes {roles}."


@outcome("everyone's Domain publishes a valid descriptor")
def valid_descriptors(context):
    for person in context.cast.present:
        descriptor = context.http.get(person.url + DESCRIPTOR_PATH).raise_for_status().json()
        faults = descriptor_faults(descriptor, person.domain)
        assert not faults, f"{person.domain} breaks {faults} with {descriptor}"
