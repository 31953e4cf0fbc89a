"""The lists that a chat can be in. No list, count or search of mail includes them."""

from threadpost.threads.conversation import CHAT, FACES

CHATS = (CHAT,)
"""The `kinds` for the functions of `threads`."""

SHOWN, BLOCKED, [HIDDEN] = FACES[CHAT].home, FACES[CHAT].unwanted, FACES[CHAT].others

FOLDERS = {"shown": SHOWN, "hidden": HIDDEN, "blocked": BLOCKED}
"""By the names that the API gives them."""
