"""The people of one story, and the short names that stand for their addresses.

Each story has a random token, and every address carries it: "Alice" is alice.TOKEN@103mail.com,
"nobody@example.com" is nobody.TOKEN@example.com, and "peer.test" is TOKEN.peer.test. That is what
lets stories share a stack. Tables show the short forms.
"""

import secrets

import httpx

from deploy.cast import DOMAINS, PASSWORD
from features.stack import Stack

from .api import Api
from .person import Person

PEOPLE = {domain.name: domain.people for domain in DOMAINS} | {
    "peer.test": ("Tess", "Tom", "Mallory"),
    "gmail.test": ("Dave", "Dana"),
}
HOMES = {name: domain for domain, names in PEOPLE.items() for name in names}


class Cast:
    def __init__(self, http: httpx.Client, stack: Stack | None) -> None:
        self.http = http
        self.stack = stack
        self.token = secrets.token_hex(4)
        self.people: dict[str, Person] = {}
        self.thread_ids: set[str] = set()
        self.stopped: set[str] = set()  # Domains that are down, whose people can see nothing.

    def __getitem__(self, name: str) -> Person:
        assert name in self.people, f"{name} has no account in this story."
        return self.people[name]

    @property
    def present(self) -> list[Person]:
        return [person for person in self.people.values() if person.domain not in self.stopped]

    @property
    def running_domains(self) -> list[str]:
        return [domain for domain in self.stack.domains if domain not in self.stopped]

    def admin(self, domain: str) -> Api:
        server = self.stack.domain(domain)
        who = f"The operator of {domain}"
        return Api(self.http, who, f"{server.admin_url}/admin", server.admin_token)

    def create_account(self, name: str) -> Person:
        """A signed-in person, whom `people` does not list yet."""
        address = self.address(name)
        fields = {"name": name, "password": PASSWORD, "real_email": self.real_email(name)}
        self.admin(HOMES[name]).post("/accounts", address=address, **fields)
        return self.signed_in(name, address)

    def signed_in(self, name: str, address: str, password: str = PASSWORD) -> Person:
        url = self.stack.domain(address.rpartition("@")[2]).url
        person = Person(self.http, name, address, password, url)
        person.sign_in()
        return person

    def domain(self, short: str) -> str:
        return f"{self.token}.{short}" if short == "peer.test" else short

    def address(self, short: str) -> str:
        """The address for a name of the cast, or for a short address."""
        if short in self.people:
            return self.people[short].address
        local, domain = short.split("@") if "@" in short else (short.lower(), HOMES[short])
        suffix = "" if local == "mailer-daemon" else f".{self.token}"
        return f"{local}{suffix}@{self.domain(domain)}"

    def addresses(self, shorts: list[str]) -> list[str]:
        return [self.address(short) for short in shorts]

    def real_email(self, name: str) -> str:
        return self.address(f"{name.lower()}@gmail.test")

    def short(self, text: str) -> str:
        """The reverse of `address` and `domain`."""
        names = {self.address(name): name for name in (*HOMES, *self.people)}
        return names.get(text) or text.replace(f".{self.token}@", "@").replace(f"{self.token}.", "")

    def shorts(self, addresses) -> str:
        return ", ".join(sorted(map(self.short, addresses)))
