"""How many envelopes a peer may bring us (9.10)."""

from functools import cache
from typing import Any

from threadpost.core.clock import DAY, MINUTE
from threadpost.core.rates import Limit
from threadpost.core.settings import Settings
from threadpost.peers.pins import Peer


def limits_of(peer: Peer, budget: str, settings: Settings) -> list[Limit]:
    """Subdomains cost nothing, so strangers under one registrable domain share a budget."""
    per_minute, per_day = settings.peer_rate_per_minute, settings.peer_rate_per_day
    if not (per_minute or per_day):
        return []
    name = peer.domain if peer.written_to else f"*.{registrable_domain(peer.domain)}"
    return [
        Limit(f"{budget} a minute {name}", per_minute, MINUTE, "envelopes in a minute"),
        Limit(f"{budget} a day {name}", per_day, DAY, "envelopes in a day"),
    ]


def registrable_domain(domain: str) -> str:
    return _suffix_list().privatesuffix(domain) or domain


@cache
def _suffix_list() -> Any:
    from publicsuffixlist import PublicSuffixList  # megabytes, which many Domains never need

    return PublicSuffixList()
