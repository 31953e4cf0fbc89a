"""What the test peer sends, and what it is sent."""

import json
import secrets
from dataclasses import replace

from behave import given, step, then

from deploy.test_peer.conformance import request_faults
from deploy.test_peer.envelope import new_id
from features.world.phrases import outcome
from features.world.tables import assert_table
from features.world.twists import apply_twists

SENDS = 'the test peer sends "{subject:Text}" from {author:Who} to {to:People}'


@given("the test peer publishes {field:w} of {size:Size}")
def publish_limit(context, field, size):
    context.peer.publish(**{field: size})


@given("the test peer publishes a descriptor that names {domain:Domain}")
def publish_other_name(context, domain):
    context.peer.publish(domain=domain)


@step(SENDS + ': "{body:Text}"')
@step(SENDS + ', with {twists}: "{body:Text}"')
def send(context, subject, author, to, body, twists=""):
    cast = context.cast
    requests = context.peer.compose(subject, cast.address(author), cast.addresses(to), body)
    for request in requests:
        apply_twists(context, request, twists)
    context.peer.send(requests)


@step(SENDS + " in each of these ways, and is answered:")
def send_each_way(context, subject, author, to):
    """The body of each message is its row's `with`, unless the table has a column `text`."""
    seen = []
    for row in context.table:
        send(context, subject, author, to, row.get("text", row["with"]), row["with"])
        seen.append(dict(row.items()) | {"answer": _answers(context)})
    assert_table(context.table, seen, ordered=True)


@step("the test peer repeats its last request byte for byte")
def replay(context):
    context.peer.send(context.peer.last_requests)


@step("the test peer sends its last envelope again")
def resend_envelope(context):
    now, requests = context.stack.clock.now(), context.peer.last_requests
    context.peer.send([replace(r, nonce=secrets.token_urlsafe(16), date=now) for r in requests])


@step("the test peer sends its last message again in a new envelope")
def resend_message(context):
    for request in context.peer.last_requests:
        request.envelope["envelope_id"] = new_id(context.stack.clock.now())
    resend_envelope(context)


@step("the test peer is answered {expected:Answer}")
@step("the test peer is answered {expected:Answer}, refusing {unknown:People}")
def answered(context, expected, unknown=()):
    peer = context.peer
    texts = [answer.text for answer in peer.last_answers]
    assert _answers(context) == expected, f"Expected {expected}, saw {_answers(context)}: {texts}"
    refused = [each for a in peer.last_answers for each in a.json().get("refused_recipients", [])]
    addresses = context.cast.addresses(unknown)
    assert refused == [{"address": a, "error": "unknown_recipient"} for a in addresses], texts


@then("the test peer is asked to wait at most {seconds:Duration}")
def asked_to_wait(context, seconds):
    [answer] = context.peer.last_answers
    header, field = answer.headers.get("retry-after"), answer.json().get("retry_after_seconds")
    assert header == str(field), f"Retry-After is {header}, and retry_after_seconds is {field}."
    assert 0 < field <= seconds, f"It is asked to wait {field} seconds."


@outcome("the test peer has received:")
def has_received(context):
    assert_table(context.table, [_envelope_row(context.cast, e) for e in context.peer.envelopes()])


@outcome("the test peer has received nothing")
def has_received_nothing(context):
    assert not context.peer.envelopes(), f"It has received {context.peer.envelopes()}"


@then("every request to the test peer kept to the protocol")
def conforms(context):
    received = context.peer.received()
    assert received, "The test peer has received nothing."
    for request in received:
        descriptor = context.peer.descriptor_of(request["headers"]["x-federation-sender"])
        faults = request_faults(request, descriptor["public_key"])
        assert not faults, f"{faults} broken by:\n{json.dumps(request, indent=2)[:3000]}"


def _answers(context):
    """One answer if every Destination gave the same."""
    pairs = zip(context.peer.last_requests, context.peer.last_answers, strict=True)
    return " / ".join(sorted({_answer(request, response) for request, response in pairs}))


def _answer(request, response):
    """Reads like "401 replay". A body that is not of the shape in 6.3 is shown whole."""
    is_json = "json" in response.headers.get("content-type", "")
    body = response.json() if is_json else {}
    accepted = {"envelope_id": request.envelope["envelope_id"], "status": "accepted"}
    if body.items() >= accepted.items():
        return str(response.status_code)
    is_error = isinstance(body.get("error"), str) and isinstance(body.get("detail"), str)
    return f"{response.status_code} {body['error'] if is_error else repr(response.text)}"


def _envelope_row(cast, envelope):
    thread, message = envelope["thread"], envelope["message"]
    return {
        "subject": thread["subject"],
        "from": cast.short(message["sender_email"]),
        "text": "(notice)" if message.get("notice") else message["body"],
        "history": bool(message.get("history")),
        "files": ", ".join(file["file_name"] for file in envelope["attachments"]),
        "recipients": cast.shorts(envelope["recipients"]),
        **{key: cast.shorts(thread.get(key) or []) for key in ("members", "left", "refused")},
    }
