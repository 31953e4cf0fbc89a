"""People who have only ordinary email, and the Registrars that keep mail for them."""

import hashlib
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from urllib.parse import urlsplit

from behave import step

from deploy.test_peer.request import Request
from features.world.api import Api
from features.world.cast import PASSWORD
from features.world.phrases import action, outcome
from features.world.tables import assert_rows, assert_table
from features.world.waiting import eventually

PAGES = {"invitation": "invitation", "claim": "second link", "waiting-mail": "download"}
REGISTRARS = ("103mail.com", "registrar.test")


@outcome("{name:Name} has been emailed:")
def has_been_emailed(context, name):
    """Every email from a Registrar about waiting mail, with the first address that it names."""
    seen = [
        {"link": kind, "from": _sender(email), "naming": _named(context.cast, email)}
        for page, kind in PAGES.items()
        for email in _emails(context, name, page)
    ]
    assert_table(context.table, seen)


@action("{name:Name} opens the invitation")
def open_invitation(context, name):
    """As a mail scanner would, and then as the page does."""
    registrar, link = _latest(context, name, "invitation")
    context.http.get(context.stack.domain(registrar).url + urlsplit(link).path).raise_for_status()
    invitation = _api(context, registrar).post("/invitations/inspect", token=_token(link))
    assert invitation["real_email"] == context.cast.real_email(name), invitation


@action("{name:Name} sets a password with the invitation")
def set_password(context, name):
    registrar, link = _latest(context, name, "invitation")
    api = _api(context, registrar)
    api.token = api.post("/claims/password", token=_token(link), password=PASSWORD, name=name)[
        "token"
    ]
    context.cast.people[name] = context.cast.signed_in(name, api.get("/me")["address"])


@action("{name:Name} asks {registrar:Domain} for a new invitation")
def ask_again(context, name, registrar):
    before = len(_emails(context, name, "invitation"))
    _api(context, registrar).post("/invitations", real_email=context.cast.real_email(name))
    eventually(context, 30, lambda: _latest_now(context, name, "invitation", after=before))


@step("{name:Name} gets an account on {domain:Domain}, with a confirmed real address")
def get_account(context, name, domain):
    cast = context.cast
    address = cast.address(f"{name.lower()}@{domain}")
    fields = {"name": name, "password": PASSWORD, "real_email": cast.real_email(name)}
    cast.admin(domain).post("/accounts", address=address, **fields)
    cast.people[name] = cast.signed_in(name, address)


@action("{name:Name} uses {owner:Name}'s invitation to name their own account")
def name_account(context, name, owner):
    before = len(_emails(context, owner, "claim"))
    registrar, link = _latest(context, owner, "invitation")
    address = context.cast[name].address
    _api(context, registrar).post("/claims/account", token=_token(link), address=address)
    _, second = eventually(context, 30, lambda: _latest_now(context, owner, "claim", after=before))
    assert second.startswith(f"https://webmail.{context.cast[name].domain}/"), second


@action("{name:Name} claims with {owner:Name}'s {kind}")
def claim(context, name, owner, kind):
    [page] = [page for page in PAGES if PAGES[page] == kind]
    registrar, link = _latest(context, owner, page)
    context.cast[name].post("/claims", registrar=registrar, token=_token(link))


@action("{name:Name} opts out")
def opt_out(context, name):
    registrar, link = _latest(context, name, "opt-out")
    _api(context, registrar).post("/opt-outs", token=_token(link))


@action("{name:Name} downloads the waiting mail")
def download(context, name):
    registrar, link = _latest(context, name, "waiting-mail")
    asked = {"token": _token(link)}
    context.download = _api(context, registrar).request("POST", "/claims/download", json=asked).text


@step("the download holds {count:d} messages, with these words:")
def download_holds(context, count):
    assert len(re.findall("^From ", context.download, re.MULTILINE)) == count, context.download
    for words in [*context.table.headings, *(row[0] for row in context.table)]:
        assert words in context.download, f'"{words}" is not in:\n{context.download}'


@step("at the same moment, these people write to {name:Name}:")
def write_at_once(context, name):
    def write(row):
        author = context.cast[row["person"]]
        return author.write([context.cast.real_email(name)], row["subject"], body=row["body"])

    with ThreadPoolExecutor() as pool:
        context.cast.thread_ids.update(one["thread_id"] for one in pool.map(write, context.table))


@outcome("the mail of {names:People} for {guest:Name} waits in one mailbox")
@outcome("the mail of {names:People} for {guest:Name} waits in one mailbox, at {registrar:Domain}")
def waits_in_one_mailbox(context, names, guest, registrar=None):
    cast = context.cast
    threads = [thread for name in names for thread in cast[name].threads()]
    members = (member for thread in threads for member in thread["members"])
    found = [one["address"] for one in members if one["known_as"] == cast.real_email(guest)]
    assert len(found) == len(threads) and len(set(found)) == 1, f"It is on its way to {found}."
    home = found[0].rpartition("@")[2]
    assert home in ([registrar] if registrar else REGISTRARS), f"It waits at {home}."
    [account] = cast.admin(home).items("/accounts", address=found[0])
    assert account["state"] == "waiting", account


@outcome("only {domain:Domain} has asked a Registrar for {name:Name}")
def only_sponsor_asked(context, domain, name):
    address = context.cast.real_email(name)
    requests = [
        one for at in REGISTRARS for one in context.stack.proxy.exchanges(at, containing=address)
    ]
    askers = {one.sender for one in requests if one.path == "/api/v1/registrar/resolve"}
    assert askers == {domain}, f"It was asked by {askers}."


@outcome("lookups of {name:Name}'s real address find:")
def lookups_find(context, name):
    seen = []
    for row in context.table:
        with context.stack.federation_client() as client:
            url = f"https://webmail.{row['at']}/api/v1/registrar/lookup"
            answer = client.post(url, json=_by_hash(context, name))
        found = answer.json().get("forward_canonical") or answer.json().get("canonical") or ""
        seen.append(
            {
                "at": row["at"],
                "answer": answer.status_code,
                "mail goes to": context.cast.short(found),
            }
        )
    assert_table(context.table, seen)


@outcome("{registrar:Domain} answers about {name:Name}'s waiting mail:")
def pending_shadows(context, registrar, name):
    seen = []
    for row in context.table:
        answer = _ask_as(context, row["asked by"], registrar, _by_hash(context, name))
        [record] = answer.json() if answer.is_success else [{}]
        error = "" if answer.is_success else answer.json()["error"]
        verdict = f"{answer.status_code} {error}".strip()
        count = record.get("message_count")
        seen.append({"asked by": row["asked by"], "answer": verdict, "messages": count})
        assert not record.get("summary"), record
    assert_table(context.table, seen)


@step('the test peer hands {registrar:Domain} "{subject:Text}" from {author:Name} to {name:Name}')
def send_to_registrar(context, registrar, subject, author, name):
    cast, body = context.cast, f"The text of {subject}."
    [request] = context.peer.compose(subject, cast.address(author), [cast.real_email(name)], body)
    context.peer.send([replace(request, destination=registrar)])


@step("the test peer is told that {name:Name} has moved")
def told_of_move(context, name):
    [answer] = context.peer.last_answers
    moved = [{"address": context.cast.real_email(name), "error": "moved"}]
    assert_rows(["address", "error"], moved, answer.json().get("refused_recipients", []))


def _ask_as(context, sender, registrar, question):
    key, now = context.peer.key_of(sender), context.stack.clock.now()
    request = Request(question, sender, registrar, key, now)
    with context.stack.federation_client() as client:
        client.base_url = f"https://webmail.{registrar}"
        client.event_hooks["request"] = [_to_pending_shadows]
        return request.send(client)


def _to_pending_shadows(request):
    """A signature does not cover the path."""
    request.url = request.url.copy_with(path="/api/v1/registrar/pending-shadows")


def _by_hash(context, name):
    digest = hashlib.sha256(context.cast.real_email(name).encode()).hexdigest()
    return {"version": "0.2", "hash": digest}


def _api(context, domain):
    return Api(context.http, f"A visitor to {domain}", f"{context.stack.domain(domain).url}/api/v1")


def _emails(context, name, page):
    return context.stack.mail.messages(to=context.cast.real_email(name), containing=f"/#/{page}/")


def _latest(context, name, page):
    """The Registrar that last sent such a link, and the link."""
    return eventually(context, 30, lambda: _latest_now(context, name, page))


def _latest_now(context, name, page, after=0):
    emails = _emails(context, name, page)[after:]
    assert emails, f"{name} has no new email with a link to /#/{page}/."
    return _sender(emails[-1]), re.search(rf"\S+/#/{page}/\S+", emails[-1].text)[0]


def _token(link):
    return link.rpartition("/")[2]


def _sender(email):
    return email.sender.rpartition("@")[2]


def _named(cast, email):
    return cast.short(re.search(r"\S+@\S+", email.subject)[0])
