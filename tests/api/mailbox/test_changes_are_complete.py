"""Whatever several people do, old state plus changes is fresh state, and counts are a recount."""

import random

import pytest

FOLDERS = ("inbox", "archive", "trash", "spam")
LABELS = ("Work", "work", "Home", "Trip")


class Replica:
    """A client that fetches everything once, and then only what the feed names."""

    def __init__(self, person):
        self.person, self.cursor = person, person.get("/changes")["cursor"]
        self.state = self.fresh()

    def fresh(self):
        names = {
            "thread": [one["id"] for folder in FOLDERS for one in self.person.threads(folder)],
            "draft": [one["id"] for one in self.person.items("/drafts")],
            "label": [one["id"] for one in self.person.items("/labels")],
            "block": [one["sender"] for one in self.person.items("/blocks")],
        }
        return {(kind, name): self.fetch(kind, name) for kind in names for name in names[kind]}

    def fetch(self, kind, name):
        if kind == "block":
            return [one for one in self.person.items("/blocks") if one["sender"] == name]
        answer = self.person.http.get(f"/{kind}s/{name}")
        if answer.status_code == 404:
            return None
        found = answer.json()
        if kind == "label":
            return found["id"] == name and {"color": found["color"]}
        return found | {"messages": self.person.messages(name)} if kind == "thread" else found

    def catch_up(self):
        named, has_more = set(), True
        while has_more:
            page = self.person.get("/changes", since=self.cursor, limit=7)
            self.cursor, has_more = page["cursor"], page["has_more"]
            for item in page["items"]:
                keys = {"thread": "thread_id", "draft": "draft_id", "label": "label_id"}
                keys["block"] = "sender"
                named |= {(kind, item[key]) for kind, key in keys.items() if item.get(key)}
        state = self.state | {key: self.fetch(*key) for key in named}
        self.state = {key: value for key, value in state.items() if value}

    def held(self, kind):
        return sorted(name for one, name in self.state if one == kind)

    def check_counts(self):
        threads = [self.state["thread", name] for name in self.held("thread")]
        kept = [one for one in threads if one["folder"] in ("inbox", "archive")]
        lists = {name: [one for one in threads if one["folder"] == name] for name in FOLDERS}
        lists["starred"] = [one for one in kept if one["starred"]]
        lists["snoozed"] = [one for one in kept if one["snoozed_until"]]
        for name, members in lists.items():
            self.check_list(self.person.get(f"/folders/{name}"), members, folder=name)
        self.check_list(
            self.person.get("/folders/sent"), self.person.threads("sent"), folder="sent"
        )
        for label in self.person.items("/labels"):
            members = [one for one in kept if label["id"] in one["labels"]]
            self.check_list(label, members, label=label["id"])

    def check_list(self, counts, members, **query):
        assert counts["total"] == len(members), query
        assert counts["unread"] == sum(one["unread"] for one in members), query
        listed = self.person.items("/threads", **query)
        assert sorted(one["id"] for one in listed) == sorted(one["id"] for one in members)


def random_request(chance, replica, addresses):
    pick = chance.choice
    thread_id = pick(replica.held("thread") or ["none"])
    thread, draft = f"/threads/{thread_id}", f"/drafts/{pick(replica.held('draft') or ['none'])}"
    patch = pick(
        [
            {"unread": pick([True, False])},
            {"read_through": chance.randrange(4)},
            {"folder": pick(FOLDERS)},
            {"starred": pick([True, False]), "muted": pick([True, False])},
            {"labels": chance.sample(LABELS, 2)},
            {"snoozed_until": pick([None, "2020-01-01T00:00:00Z"])},
        ]
    )
    batch = {"ids": replica.held("thread")[:3], "patch": patch}
    return pick(
        [
            *[("POST", "/threads", {"to": chance.sample(addresses, 2), "body": "New"})] * 2,
            *[("POST", f"{thread}/messages", {"body": f"Reply {chance.random()}"})] * 3,
            *[("PATCH", thread, patch)] * 4,
            *[("POST", f"{thread}/members", {"addresses": [pick(addresses)]})] * 2,
            ("POST", "/threads/batch", batch),
            ("DELETE", f"{thread}/members/{replica.person.address}", None),
            ("DELETE", thread, None),
            ("POST", "/folders/trash/empty", None),
            ("PATCH", f"/labels/{pick(LABELS)}", {"name": pick(LABELS), "color": "#123456"}),
            ("DELETE", f"/labels/{pick(LABELS)}", None),
            ("POST", "/drafts", pick([{"thread_id": thread_id}, {"to": [pick(addresses)]}])),
            ("PATCH", draft, pick([{"body": "Edited"}, {"send_in_seconds": 0}])),
            pick([("POST", f"{draft}/send", None), ("DELETE", draft, None)]),
            ("POST", "/blocks", {"sender": pick(addresses)}),
            ("DELETE", f"/blocks/{pick(addresses)}", None),
        ]
    )


@pytest.mark.parametrize("seed", range(2))
def test_old_state_plus_changes_is_fresh_state(network, b, alice, ann, bob, seed):
    chance = random.Random(seed)
    replicas = [Replica(person) for person in (alice, ann, bob, b.person("carol"))]
    addresses = [*(replica.person.address for replica in replicas), "nobody@b.test"]
    succeeded = 0
    for _ in range(15):
        for replica in chance.choices(replicas, k=8):
            method, path, body = random_request(chance, replica, addresses)
            answer = replica.person.http.request(method, path, json=body)
            assert answer.status_code < 500, (method, path, body)
            succeeded += answer.is_success
        network.drain()
        for replica in replicas:
            replica.catch_up()
            assert replica.state == replica.fresh()
            replica.check_counts()
    assert succeeded > 40
