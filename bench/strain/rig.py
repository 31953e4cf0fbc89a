"""The Domains of one workload, and their people."""

import sys
from contextlib import closing
from pathlib import Path

import common
from threadpost_domains import NO_RATE_LIMITS, Domain, loopback_routes
from threadpost_variants import Postgres

from threadpost.accounts.create import create_account
from threadpost.accounts.passwords import hash_password
from threadpost.accounts.schemas import NewAccount
from threadpost.core.database import Database
from threadpost.core.settings import Settings

PROGRAM = Path(sys.executable).parent / "threadpost"


class Rig:
    """Every name but a.test and b.test leads to a closed port, until `routes` says otherwise."""

    def __init__(self, data, stack, database, scale):
        self.data, self.stack, self.database, self.scale = data, stack, database, scale
        self.ca, self.routes = common.make_ca(data), loopback_routes(["a.test", "b.test"])

    def scaled(self, count):
        return max(2, round(count * self.scale))

    def domain(self, name, people=1):
        """With the accounts user0, user1 and so on, and not yet serving."""
        settings = dict(NO_RATE_LIMITS)
        if self.database == "postgres":
            settings["DATABASE_URL"] = Postgres(self.data / f"postgres-{name}", self.stack).url
        domain = Domain(PROGRAM, name, self.data, self.stack, self.ca, self.routes, **settings)
        password_hash = hash_password(domain.password)
        with database_of(domain) as db, db.transaction() as tx:
            for number in range(people):
                create_account(tx, NewAccount(address=f"user{number}@{name}"), password_hash)
        return domain

    def serving(self, *names, people=1):
        domains = [self.domain(name, people) for name in names]
        for domain in domains:
            domain.serve()
        return domains

    @staticmethod
    def serve_without_worker(domain):
        tls = ["--tls-cert", "tls.pem", "--tls-key", "tls.key"]
        serve = [PROGRAM, "serve", "--no-worker", "--port", domain.port, *tls]
        domain.start("serve", *serve, env=domain.env)
        common.wait_for_port(domain.port)

    @staticmethod
    def start_worker(domain):
        domain.start("worker", PROGRAM, "worker", env=domain.env)


def database_of(domain):
    """For setting up what would take minutes through the API."""
    settings = {name.removeprefix("THREADPOST_").lower(): it for name, it in domain.env.items()}
    del settings["connect_to"]
    return closing(Database(Settings(domain=domain.name, **settings)))


def start_thread(sender, to, body="Hello", **fields):
    new = {"to": to, "subject": "Strain", "body": body, **fields}
    return sender.call("POST", "/threads", new)["thread_id"]


def await_message(reader, thread):
    """The first message of a thread, once it has arrived."""
    path = f"/threads/{thread}/messages"
    common.wait_until(lambda: reader.ask("GET", path)[0] == 200, f"{thread} did not arrive")
    return reader.call("GET", path)["items"][0]
