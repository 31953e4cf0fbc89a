"""Signing up, and what else people do by the links in their ordinary inbox."""

import re

from deploy.cast import PASSWORD
from features.world.api import Api
from features.world.phrases import action, outcome
from features.world.tables import assert_table
from features.world.waiting import eventually

LINK = r"/#/([a-z-]+)/(\w+)"
NEW_PASSWORD = "another phrase altogether"


@action("{name:Name} signs up as {address:Who} with the real address {real:Who}")
def sign_up(context, name, address, real):
    address, real = context.cast.addresses([address, real])
    _stranger(context, address).post("/signups", address=address, name=name, real_email=real)


@action("{name:Name} confirms {address:Who} by the newest link sent to {real:Who}")
def confirm_signup(context, name, address, real):
    address, token = context.cast.address(address), _token(context, real, "signup")
    _stranger(context, address).post("/signups/confirm", token=token, password=PASSWORD)
    context.cast.people[name] = context.cast.signed_in(name, address)


@action("a mail scanner opens the {purpose:S} link for {address:Who} sent to {real:Who}")
def scan(context, purpose, address, real):
    """It runs the page's script too, which looks the link up."""
    stranger = _stranger(context, context.cast.address(address))
    assert (
        stranger.post("/links/inspect", token=_token(context, real, purpose))["purpose"] == purpose
    )


@action("someone signs in as {address:Who} with the usual password")
def sign_in(context, address):
    context.cast.signed_in("Someone", context.cast.address(address))


@action("someone asks to reset the password of {address:Who}")
def ask_for_reset(context, address):
    address = context.cast.address(address)
    _stranger(context, address).post("/password-resets", address=address)


@action("{name:Name} sets a new password by the newest link sent to {real:Who}")
def reset(context, name, real):
    person, token = context.cast[name], _token(context, real, "reset")
    stranger = _stranger(context, person.address)
    stranger.post("/password-resets/confirm", token=token, password=NEW_PASSWORD)
    person.password = NEW_PASSWORD


@action("{name:Name} goes on with the old session")
def use_session(context, name):
    context.cast[name].get("/me")


@action("{name:Name} signs in with the new password")
def sign_in_again(context, name):
    context.cast[name].sign_in()


@action("{name:Name} confirms {real:Who} as a new real address")
def change_real_email(context, name, real):
    person = context.cast[name]
    change = {"real_email": context.cast.address(real), "password": person.password}
    person.request("PUT", "/me/real-email", json=change)
    token = _token(context, real, "real-email")
    stranger = _stranger(context, person.address)
    stranger.post("/real-email/confirm", token=token, password=person.password)


@action("{name:Name} turns notifications off by the newest link sent to {real:Who}")
def unsubscribe(context, name, real):
    stranger = _stranger(context, context.cast[name].address)
    stranger.post("/notifications/unsubscribe", token=_token(context, real, "unsubscribe"))


@outcome("the ordinary inboxes hold:")
def inboxes_hold(context):
    """Every email of the story."""
    seen = [
        {
            "to": context.cast.shorts(email.to),
            "subject": email.subject,
            "link": ", ".join(purpose for purpose, _ in re.findall(LINK, email.text)) or "none",
        }
        for email in context.stack.mail.messages(containing=context.cast.token)
    ]
    assert_table(context.table, seen)


def _stranger(context, address):
    url = context.stack.domain(address.rpartition("@")[2]).url
    return Api(context.http, "Someone who is not signed in", f"{url}/api/v1")


def _token(context, real, purpose):
    def newest():
        emails = context.stack.mail.messages(to=context.cast.address(real))
        links = [link for email in emails for link in re.findall(LINK, email.text)]
        tokens = [token for kind, token in links if kind == purpose]
        assert tokens, f"No {purpose} link has reached {real}."
        return tokens[-1]

    return eventually(context, 60, newest)
