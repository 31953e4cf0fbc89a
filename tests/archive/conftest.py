from itertools import count

import pytest

from threadpost.files.store import open_blob_store
from threadpost.mailbox.archive.importing import import_batches, read_batches
from threadpost.mailbox.archive.sources import find_files


@pytest.fixture
def bring(tmp_path):
    """Imports a path, or the bytes of a file. Gives how many were added, and the complaints."""
    numbers = count()

    def bring(person, mail):
        path, complaints, db = mail, [], person.domain.db
        if isinstance(mail, bytes):
            path = tmp_path / f"mail-{next(numbers)}"
            path.write_bytes(mail)
        batches, store = read_batches(find_files(path)), open_blob_store(db.settings)
        outcome = import_batches(
            db, store, person.account, batches, lambda _, some: complaints.extend(some)
        )
        return outcome.added, complaints

    return bring
