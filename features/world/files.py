"""The files of one story: a name always stands for the same bytes, and no other story's."""

import random


class Files:
    def __init__(self, token: str) -> None:
        self._token = token
        self._contents: dict[str, bytes] = {}

    def __getitem__(self, name: str) -> bytes:
        return self._contents[name]

    def make(self, name: str, size: int) -> bytes:
        self._contents[name] = random.Random(self._token + name).randbytes(size)
        return self[name]
