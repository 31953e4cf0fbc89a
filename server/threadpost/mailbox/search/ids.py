"""Ids of entries. They follow `sent_at`, so a search reads newest first and can stop early."""

import random
from collections.abc import Sequence

from sqlalchemy import select

from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Transaction
from threadpost.mailbox.search.tables import entries

_PER_MILLISECOND = 16  # few, since FTS5 stores the gaps between ids once for every word
_TAKEN = Prepared(select(entries.c.id).where(among(entries.c.id, "ids")))


def first_id_at(moment: int) -> int:
    return moment * _PER_MILLISECOND


def choose_ids(tx: Transaction, moments: Sequence[int]) -> list[int]:
    """Messages that share a moment spread forward from it, over a span that doubles as needed."""
    ids = list(map(first_id_at, moments))
    waiting, span = list(range(len(ids))), _PER_MILLISECOND
    taken: set[int] = set()
    while waiting:
        taken.update(row.id for row in tx.all(_TAKEN, ids=[ids[place] for place in waiting]))
        trying, waiting = waiting, []
        for place in trying:
            if ids[place] in taken:
                ids[place] = first_id_at(moments[place]) + random.randrange(span)
                waiting.append(place)
            else:
                taken.add(ids[place])
        span *= 2
    return ids
