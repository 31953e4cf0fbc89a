"""A signed request is good once (6.1)."""

from sqlalchemy import text

from threadpost.core.prepared import Prepared
from threadpost.core.transaction import Transaction
from threadpost.outbox.pauses import end_outage
from threadpost.protocol.answers import refusal

_USE = Prepared(
    text("""
    INSERT INTO nonces (sender, nonce, at) VALUES (:sender, :nonce, :at) ON CONFLICT DO NOTHING
""")
)


def use_nonce(tx: Transaction, sender: str, nonce: str) -> None:
    """Raises `replay` for one that was seen. A new one shows that its sender is up (6.4)."""
    if not tx.execute_each(_USE, [{"sender": sender, "nonce": nonce, "at": tx.now}]):
        raise refusal("replay", "This X-Federation-Nonce has been used.")
    end_outage(tx, sender)
