"""Someone with an account, who sees and does only what the JSON API offers them."""

import httpx

from .api import Api

FOLDERS = ("inbox", "archive", "trash", "spam")


class Person(Api):
    def __init__(self, http: httpx.Client, name: str, address: str, password: str, url: str):
        super().__init__(http, name, f"{url}/api/v1")
        self.name = name
        self.address = address
        self.password = password
        self.url = url

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2]

    def sign_in(self) -> None:
        self.token = ""
        self.token = self.post("/sessions", address=self.address, password=self.password)["token"]

    def threads(self) -> list[dict]:
        """Every thread that the person holds, folder by folder, latest activity first."""
        return [thread for folder in FOLDERS for thread in self.items("/threads", folder=folder)]

    def thread(self, subject: str) -> dict:
        threads = self.threads()
        found = [thread for thread in threads if thread["subject"] == subject]
        assert len(found) == 1, (
            f'{self.name} should hold one thread "{subject}", '
            f"and holds {[thread['subject'] for thread in threads]}."
        )
        return found[0]

    def thread_path(self, subject: str) -> str:
        return f"/threads/{self.thread(subject)['id']}"

    def messages(self, subject: str) -> list[dict]:
        return self.items(f"{self.thread_path(subject)}/messages")

    def write(self, to: list[str], subject: str, **content) -> dict:
        return self.post("/threads", to=to, subject=subject, **content)

    def upload(self, name: str, content: bytes) -> str:
        return self.request("POST", "/uploads", params={"name": name}, content=content).json()["id"]
