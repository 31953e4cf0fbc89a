"""The OpenAPI document, and what must hold for every route in it."""

import ast
import re
from pathlib import Path

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.specs.openapi import checks

import threadpost
from tests.support.person import problem
from tests.support.stranger import api_token
from threadpost.reference.codes import CODES

# The routes that take no token. One that joins them is added here on purpose.
PUBLIC = {
    *("get_domain", "create_session", "create_signup", "create_password_reset", "get_link"),
    *("confirm_signup", "confirm_password_reset", "confirm_real_email", "unsubscribe"),
    *("request_invitation", "get_invitation", "claim_here", "claim_elsewhere", "create_opt_out"),
    *("download_waiting_mail", "read_calendar_feed"),
}
SECRET = "quokka"


def operations(domain):
    paths = domain.http.get("/openapi.json").json()["paths"]
    return [(verb.upper(), path, one) for path, item in paths.items() for verb, one in item.items()]


def example(operation):
    media = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
    return media.get("example")


def test_every_operation_has_its_own_name_a_description_and_problem_documents(a):
    everything = [operation for _, _, operation in operations(a)]

    assert len({operation["operationId"] for operation in everything}) == len(everything) > 50
    for operation in everything:
        assert operation["description"] and operation["tags"], operation["operationId"]
        failures = [one for status, one in operation["responses"].items() if status >= "400"]
        assert {kind for one in failures for kind in one["content"]} == {"application/problem+json"}


def test_every_code_that_the_api_raises_is_explained():
    place = {"Problem": 1, "invalid": 2}
    raised = {
        argument.value
        for path in Path(threadpost.__file__).parent.rglob("*.py")
        if not {"admin", "federation", "protocol"} & {*path.parts[-2:]}
        for call in ast.walk(ast.parse(path.read_text()))
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") in place
        for argument in call.args[place[call.func.id] :][:1]
        if isinstance(argument, ast.Constant)
    }

    assert "not_found" in raised
    assert raised - CODES.keys() == set(), "add them to reference/codes.py"


def test_the_reference_page_shows_every_route_and_loads_nothing(a):
    page = a.http.get("/docs")

    assert all(f"{method} {path}<" in page.text for method, path, _ in operations(a))
    assert "<code>not_found</code>." in page.text
    assert page.headers["content-security-policy"].startswith("default-src 'none'")
    assert not re.search(r"<script|<link|src=|href=\"(https?:)?//", page.text)


def test_a_stranger_gets_nothing_from_any_route(a, alice):
    ids = belongings(alice)
    for method, path, operation in operations(a):
        if "security" not in operation:
            assert operation["operationId"] in PUBLIC, f"{method} {path} takes no token"
        for url, body in attempts(path, operation, ids.values()):
            answer = a.http.request(method, url, json=body)
            assert SECRET not in answer.text, (method, url)
            if "security" in operation:
                assert problem(answer)[0] == 401, (method, url)


def test_another_account_neither_sees_nor_changes_anything(a, alice, ann):
    ids = belongings(alice)
    lists = ("/threads", "/drafts", "/labels", "/blocks", "/tokens", "/contacts", "/chats")
    before = [alice.items(path) for path in lists], alice.get("/changes")
    assert all(SECRET in str(items) for items in before[0])
    for method, path, operation in operations(a):
        if path.endswith(("/events", "/sessions/current")):
            continue  # one never ends, and the other would sign Ann out
        for url, body in attempts(path, operation, ids.values()):
            answer = ann.http.request(method, a.url + url, json=body)
            assert answer.status_code < 500, (method, url)
            assert SECRET not in answer.text, (method, url)
            if re.search(r"_id}|{name}", path):
                assert not answer.is_success, (method, url)
    assert ann.get("/me")["address"] == ann.address
    assert ([alice.items(path) for path in lists], alice.get("/changes")) == before


def belongings(person):
    """Gives the person one of everything, marked with SECRET, and returns their ids by kind."""
    friend = person.domain.person(SECRET)
    sent, drafted, loose = (person.upload(SECRET, SECRET.encode())["id"] for _ in range(3))
    thread = person.write(friend, subject=SECRET, body=SECRET, attachments=[sent])
    person.patch(thread, labels=["Private", SECRET])
    person.call("POST", "/blocks", {"sender": f"{SECRET}.test"})
    draft = person.call("POST", "/drafts", {"body": SECRET, "attachments": [drafted]})
    token = api_token(person, "read", name=SECRET)
    [session] = person.items("/sessions")
    chat = person.call("POST", "/chats", {"to": [friend.address]})
    person.call("POST", f"/chats/{chat['id']}/messages", {"body": SECRET})
    when = {"start": "2027-03-22T09:00:00Z", "end": "2027-03-22T10:00:00Z"}
    meeting = person.call("POST", "/meetings", {"title": SECRET, **when})
    made = {"draft": draft, "token": token, "session": session, "chat": chat, "meeting": meeting}
    ids = {f"{kind}_id": one["id"] for kind, one in made.items()}
    files = {"attachment_id": sent, "drafted": drafted, "loose": loose}
    return ids | files | {"thread_id": thread, "name": "Private"}


def attempts(path, operation, ids):
    """The operation's example, aimed at each id in its path and wherever its body takes one."""
    body = example(operation)
    for one in ids if "{" in path else [""]:
        url = re.sub(r"{\w+}", one, path.replace("{address}", "alice@a.test"))
        yield f"{url}?name=a&since=0", body
    for one in ids if body and "{" not in path else ():
        if "ids" in body:
            yield path, body | {"ids": [one]}
        if "body" in body:
            yield path, body | {"attachments": [one]}
        if "path" in body:
            yield path, {"path": f"/attachments/{one}"}


@pytest.mark.filterwarnings("ignore::hypothesis.errors.HypothesisWarning")
def test_generated_requests_get_no_5xx_and_no_answer_outside_the_schema(network, a, alice):
    ids = belongings(alice)
    schema = schemathesis.openapi.from_dict(a.http.get("/openapi.json").json())
    wanted = [
        schemathesis.checks.not_a_server_error,
        checks.status_code_conformance,
        checks.content_type_conformance,
        checks.response_schema_conformance,
    ]
    succeeded = set()
    asking = {"base_url": a.url, "headers": {"Authorization": f"Bearer {alice.token}"}}

    def check(case):
        for name in ids.keys() & (case.path_parameters or {}).keys():
            if case.method != "DELETE" and len(str(case.path_parameters[name])) % 3 != 2:
                case.path_parameters[name] = ids[name]
        answer = case.call_and_validate(checks=wanted, verify=str(network.ca_file), **asking)
        if answer.status_code < 300:
            succeeded.add(case.operation.label)

    quick = settings(max_examples=5, phases=[Phase.generate], suppress_health_check=HealthCheck)
    for operation in (result.ok() for result in schema.get_all_operations()):
        if not operation.path.endswith(("/events", "/sessions/current")):
            quick(given(operation.as_strategy())(check))()
    assert len(succeeded) > 40, "too few requests got past their checks to prove anything"
