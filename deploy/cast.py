"""The stack's five Domains: their people, ports and roles."""

from dataclasses import dataclass

PASSWORD = "carrier-pigeon"
REGISTRARS = ("103mail.com", "registrar.test")


@dataclass(frozen=True)
class CastDomain:
    name: str
    nickname: str  # In NICKNAME.localhost, and in the names of its containers.
    port: int  # Preferred, for a person's browser. The admin API is 1000 higher.
    people: tuple[str, ...]
    registrar: str = REGISTRARS[0]
    mails_by_smtp: bool = False

    def public_url(self, port: int) -> str:
        """Browsers resolve *.localhost themselves, and treat it as secure without a certificate."""
        return f"http://{self.nickname}.localhost:{port}"

    def registrar_settings(self) -> dict[str, object]:
        if self.name in REGISTRARS:
            return {"registrar": True, "registrar_peers": _registrars_but(self.name)}
        fallbacks = _registrars_but(self.registrar)
        return {"default_registrar": self.registrar, "fallback_registrars": fallbacks}


def _registrars_but(name: str) -> list[str]:
    return [registrar for registrar in REGISTRARS if registrar != name]


DOMAINS = (
    CastDomain("103mail.com", "103mail", 8001, ("Alice", "Ann", "Arjen")),
    CastDomain("example.com", "example", 8002, ("Bob", "Carol", "Chris"), mails_by_smtp=True),
    CastDomain("mail.acme.test", "mail-acme", 8003, ("Erin", "Eddie")),
    CastDomain("acme.test", "acme", 8004, ("Pete", "Priya"), registrar="registrar.test"),
    CastDomain("registrar.test", "registrar", 8005, ("Rita", "Ravi")),
)
