"""Where an account has signed in. From there, strangers cannot use up its owner's limits."""

from sqlalchemy import ColumnElement, exists, select

from threadpost.accounts.client import Client
from threadpost.accounts.tables import known_clients
from threadpost.core.transaction import Transaction


def remember_client(tx: Transaction, account_id: int, client: Client) -> None:
    if client.ip is not None:
        tx.put(known_clients, [{"account_id": account_id, "network": client.network, "at": tx.now}])


def knows_client(tx: Transaction, account_id: int | ColumnElement[int], client: Client) -> bool:
    which = known_clients.c.account_id == account_id, known_clients.c.network == client.network
    return bool(tx.scalar(select(exists().where(*which))))
