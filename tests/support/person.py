"""A signed-in person, acting through the JSON API."""

import json
from contextlib import contextmanager


class Person:
    def __init__(self, domain, account, token):
        self.domain, self.account, self.token = domain, account, token
        self.address = account.address
        self.http = domain.client(f"{domain.url}/api/v1", token)

    def call(self, method, path, body=None, **options):
        """The answer's JSON. Use `http` for a request that should fail."""
        answer = self.http.request(method, path, json=body, **options)
        assert answer.is_success, f"{method} {path}: {answer.status_code} {answer.text}"
        return answer.json() if answer.content else None

    def get(self, path, **query):
        return self.call("GET", path, params=query)

    def items(self, path, **query):
        page = self.get(path, **query)
        items = page["items"]
        while page["next_cursor"]:
            page = self.get(path, **query, cursor=page["next_cursor"])
            items += page["items"]
        return items

    def write(self, *to, subject="Harbour permit", body="Due on Friday.", **fields):
        """Starts a thread with people or addresses, and gives its id."""
        new = {"to": addresses_of(to), "subject": subject, "body": body, **fields}
        return self.call("POST", "/threads", new)["thread_id"]

    def reply(self, thread_id, body="Noted.", **fields):
        return self.call("POST", f"/threads/{thread_id}/messages", {"body": body, **fields})

    def invite(self, thread_id, *people):
        return self.call(
            "POST", f"/threads/{thread_id}/members", {"addresses": addresses_of(people)}
        )

    def leave(self, thread_id):
        self.call("DELETE", f"/threads/{thread_id}/members/{self.address}")

    def patch(self, thread_id, **patch):
        return self.call("PATCH", f"/threads/{thread_id}", patch)

    def upload(self, name, content):
        return self.call("POST", "/uploads", params={"name": name}, content=content)

    def threads(self, folder="inbox"):
        return self.items("/threads", folder=folder)

    def thread(self, thread_id):
        return self.get(f"/threads/{thread_id}")

    def members(self, thread_id):
        return [member["address"] for member in self.thread(thread_id)["members"]]

    def messages(self, thread_id):
        return self.items(f"/threads/{thread_id}/messages")

    def bodies(self, thread_id):
        """Of the messages, without the notices."""
        return [one["body"] for one in self.messages(thread_id) if one["kind"] == "message"]

    def counts(self):
        """From each folder to its total and unread."""
        return {one["id"]: (one["total"], one["unread"]) for one in self.items("/folders")}

    @contextmanager
    def events(self, **options):
        with self.http.stream("GET", "/events", **options) as stream:
            assert stream.status_code == 200
            lines = stream.iter_lines()
            yield (json.loads(line[5:]) for line in lines if line.startswith("data:"))


def addresses_of(people):
    """Each is a Person, or an address already."""
    return [getattr(one, "address", one) for one in people]


def problem(answer):
    """The status, code and field of a problem document."""
    assert answer.headers["content-type"] == "application/problem+json", answer.text
    document = answer.json()
    assert document["status"] == answer.status_code
    return answer.status_code, document["code"], document["field"]
