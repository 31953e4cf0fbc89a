"""What someone does before they are signed in."""

import pyotp

from tests.support.domain import PASSWORD
from threadpost.core.all_tables import all_tables

NEW_PASSWORD = "a much better phrase"


def post(domain, path, **body):
    return domain.http.post(f"/api/v1{path}", json=body)


def sign_in(domain, address, password=PASSWORD, **more):
    return post(domain, "/sessions", address=address, password=password, **more)


def holding(domain, token):
    return domain.client(f"{domain.url}/api/v1", token)


def works(domain, token):
    return {200: True, 401: False}[holding(domain, token).get("/me").status_code]


def api_token(person, *scopes, **more):
    new = {"password": PASSWORD, "name": "script", "scopes": scopes, **more}
    return person.call("POST", "/tokens", new)


def turn_on_totp(person):
    """Gives a function for the current code, and the recovery codes."""
    app = pyotp.TOTP(person.call("POST", "/me/totp", {"password": PASSWORD})["secret"])

    def code():
        return app.at(person.domain.db.clock.now() // 1000)

    codes = person.call("POST", "/me/totp/confirm", {"code": code()})["recovery_codes"]
    person.domain.network.pass_time(minutes=1)
    return code, codes


def dump(domain):
    """Every row of the database, as text."""
    with domain.db.snapshot() as tx:
        return repr([tx.all(table.select()) for table in all_tables().sorted_tables])
