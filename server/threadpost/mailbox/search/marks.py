"""Words of our own in the index. `fold` drops their first character, so nobody can type one."""

from threadpost.threads.conversation import FACES

HAS_FILES = "§files"


def reader_mark(account_id: int, kind: str) -> str:
    """It keeps a search from wading through other people's mail. It grants nothing."""
    return f"§{FACES[kind].noun}{account_id:x}"
