"""One signing key on several machines (9.5).

Each machine has the key in its data folder, and a rotation runs on only one of them. So that one
leaves the new key in the database, sealed to the old, and the others pick it up: before they show
the descriptor, and twice a minute. Until then they sign with the old key, which peers still take.
A copy of the database alone reveals no key.
"""

from nacl.public import SealedBox
from nacl.signing import SigningKey
from sqlalchemy import bindparam, select, text

from threadpost.core.database import Database
from threadpost.core.durable_files import alone_in
from threadpost.core.errors import SetupError
from threadpost.core.transaction import Row, Transaction
from threadpost.peers.keyring import KEY_FILE, Keyring
from threadpost.peers.tables import own_keys
from threadpost.protocol.signature import public_key_of

_FIND = select(own_keys).where(own_keys.c.public_key == bindparam("key"))
_is_current = own_keys.c.retired_at.is_(None)
_ONE_AT_A_TIME = text("LOCK TABLE own_keys IN EXCLUSIVE MODE")


def follow_rotations(tx: Transaction) -> None:
    """Only reads the database, and may be repeated."""
    keyring = Keyring(tx.settings.data_dir)
    while _handover(tx, keyring):
        with alone_in(tx.settings.data_dir):  # another process here may be at it too
            if row := _handover(tx, keyring):
                box = SealedBox(keyring.signing_key().to_curve25519_private_key())
                keyring.rotate(row.retired_at, SigningKey(box.decrypt(row.successor)))


def enrol_key(tx: Transaction) -> None:
    """Refuses a machine whose key is not the Domain's, since peers would bounce what it signs."""
    current = _lock_current(tx)
    own = public_key_of(Keyring(tx.settings.data_dir).signing_key())
    if current is None:
        tx.insert(own_keys, [{"public_key": own}])
    elif current != own:
        raise SetupError(
            f"{tx.settings.data_dir / KEY_FILE} is not the key that this database's Domain signs "
            "with. Copy it from its other machine or, if it has none, run `threadpost key rotate`."
        )


def rotate_key(db: Database) -> str:
    """The database learns first, so that no machine ever has a key that the others cannot get."""
    new = SigningKey.generate()
    with db.transaction() as tx:
        _announce(tx, new)
    if not (db.settings.data_dir / KEY_FILE).exists():
        Keyring(db.settings.data_dir).rotate(tx.now, new)
    with db.snapshot() as tx:
        follow_rotations(tx)
    return public_key_of(new)


def _announce(tx: Transaction, new: SigningKey) -> None:
    _lock_current(tx)
    tx.execute(own_keys.update().where(_is_current).values(retired_at=tx.now))
    if (tx.settings.data_dir / KEY_FILE).exists():
        old = Keyring(tx.settings.data_dir).signing_key()
        sealed = SealedBox(old.verify_key.to_curve25519_public_key()).encrypt(bytes(new))
        handover = {"public_key": public_key_of(old), "retired_at": tx.now, "successor": sealed}
        tx.execute(own_keys.delete().where(own_keys.c.public_key == public_key_of(old)))
        tx.insert(own_keys, [handover])
    tx.insert(own_keys, [{"public_key": public_key_of(new)}])


def _lock_current(tx: Transaction) -> str | None:
    if tx.on_postgres:
        tx.execute(_ONE_AT_A_TIME)
    if (tx.settings.data_dir / KEY_FILE).exists():
        follow_rotations(tx)
    current: str | None = tx.scalar(select(own_keys.c.public_key).where(_is_current))
    return current


def _handover(tx: Transaction, keyring: Keyring) -> Row | None:
    row = tx.first(_FIND, key=public_key_of(keyring.signing_key()))
    return row if row and row.successor else None
