"""Who is in the story, and where their accounts are."""

from concurrent.futures import ThreadPoolExecutor

from behave import given

from features.world.cast import HOMES
from features.world.phrases import outcome
from features.world.tables import assert_rows


@given("{names:People} has an account")
@given("{names:People} have accounts")
def have_accounts(context, names):
    with ThreadPoolExecutor() as pool:
        people = pool.map(context.cast.create_account, names)
        context.cast.people.update(zip(names, people, strict=True))


@outcome("{domains:Domains} hold accounts only for their own people")
@outcome("{domains:Domains} holds accounts only for its own people")
def only_own_accounts(context, domains):
    cast = context.cast
    expected = [
        {"Domain": HOMES[name], "account": name} for name in cast.people if HOMES[name] in domains
    ]
    seen = [
        {"Domain": domain, "account": cast.short(account["address"])}
        for domain in domains
        for account in cast.admin(domain).items("/accounts", limit=200)
        if cast.token in account["address"]
    ]
    assert_rows(["Domain", "account"], expected, seen)
