"""Which Domains are heard and sent to (9.7)."""

from collections.abc import Sequence

from sqlalchemy import select

from threadpost.core.addresses import normal_domain
from threadpost.core.errors import invalid
from threadpost.core.prepared import Prepared
from threadpost.core.remembered import FORGET
from threadpost.core.schema import among
from threadpost.core.transaction import Transaction
from threadpost.peers.tables import blocked_peers

_ANY_BLOCK = Prepared(select(blocked_peers).where(among(blocked_peers.c.pattern, "patterns")))


def is_allowed(tx: Transaction, domain: str) -> bool:
    allowed = tx.settings.allowed_peers
    if domain == tx.settings.domain or (allowed is not None and domain not in allowed):
        return False
    return not find_blocked(tx, [domain])


def find_blocked(tx: Transaction, domains: Sequence[str]) -> set[str]:
    covering = {domain: _patterns_covering(domain) for domain in domains}
    rows = tx.all(_ANY_BLOCK, patterns=[one for some in covering.values() for one in some])
    blocks = {row.pattern for row in rows}
    return {domain for domain, patterns in covering.items() if not blocks.isdisjoint(patterns)}


def _patterns_covering(domain: str) -> list[str]:
    """`*.spam.test` covers every name under spam.test, and not spam.test itself."""
    labels = domain.split(".")
    return [domain, *(".".join(["*", *labels[start:]]) for start in range(1, len(labels)))]


def block(tx: Transaction, pattern: str) -> None:
    unblock(tx, pattern)
    tx.insert(blocked_peers, [{"pattern": _normal_pattern(pattern)}])
    tx.wake(FORGET)


def unblock(tx: Transaction, pattern: str) -> bool:
    """Whether it was blocked."""
    this = blocked_peers.c.pattern == _normal_pattern(pattern)
    return bool(tx.execute(blocked_peers.delete().where(this)).rowcount)


def _normal_pattern(pattern: str) -> str:
    try:
        if pattern.startswith("*."):
            return "*" + normal_domain("x" + pattern[1:])[1:]
        return normal_domain(pattern)
    except ValueError:
        raise invalid("domain", "is not a name like spam.test or *.spam.test") from None
