#!/usr/bin/env python3
"""Measure two Threadpost Domains as threadpost_domains.py does, set up in other ways."""

import json
import subprocess
from pathlib import Path

import common
from common import HOST, run
from threadpost_domains import NO_RATE_LIMITS, Domain, Pair, loopback_routes


class Postgres(common.Processes):
    """A server for one Domain, with fsync as shipped."""

    def __init__(self, folder, stack):
        super().__init__(common.give(folder, "postgres"), stack)
        programs = max(Path("/usr/lib/postgresql").glob("*/bin/initdb")).parent
        [port], data = common.free_ports(1), folder / "data"
        as_user = {"user": "postgres", "group": "postgres", "extra_groups": []}
        run(programs / "initdb", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", data, **as_user)
        listen = ["-k", "", "-h", HOST, "-p", port]
        self.start("postgres", programs / "postgres", "-D", data, *listen, **as_user)
        ready = [programs / "pg_isready", "-q", "-h", HOST, "-p", str(port)]
        common.wait_until(lambda: not subprocess.call(ready), "PostgreSQL did not start", 30, 0.1)
        self.url = f"postgresql://postgres@{HOST}:{port}/postgres"


class ChatPair(Pair):
    """From posting a chat message until the recipient has had its event and fetched it."""

    def latency(self, count, words):
        chat = self.sender.call("POST", "/chats", {"to": [self.recipient.address]})["id"]
        path = f"/chats/{chat}/messages"
        events = (one for one in self.recipient.events() if one["type"] == "chat_message.created")

        def receive():
            next(one for one in events if not one["notice"])
            return self.recipient.call("GET", f"{path}?order=desc&limit=1")["items"][0]["body"]

        def send(body):
            self.sender.call("POST", path, {"body": body})

        return common.latency(send, receive, count, words)


def start_domains(data, stack, args):
    ca, routes = common.make_ca(data), loopback_routes(["a.test", "b.test"])
    domains = {}
    for letter in "ab":
        server = args.database == "postgres" and Postgres(data / f"postgres-{letter}", stack)
        settings = NO_RATE_LIMITS | ({"DATABASE_URL": server.url} if server else {})
        domain = Domain(args.program, f"{letter}.test", data, stack, ca, routes, **settings)
        domain.roots += server.roots if server else []  # so that its CPU and memory count
        for number in range(args.concurrency if "throughput" in args.workloads else 1):
            domain.add_account(f"user{number}")
        domain.serve()
        domains[letter] = domain
    return domains


def measure(domains, args):
    words, figures = common.Words(), {"peer": "threadpost", "database": args.database}
    if "chat" in args.workloads:
        pair = ChatPair(*domains.values(), 0)
        pair.latency(20, words)  # warm-up
        figures["chat"] = common.repeat(
            "chat", args, lambda: pair.latency(args.latency_count, words)
        )
    if "throughput" in args.workloads:
        pairs = [Pair(*domains.values(), number) for number in range(args.concurrency)]
        common.throughput(domains, pairs, 10 * len(pairs), words)  # warm-up
        figures["throughput"] = common.repeat(
            "throughput", args, lambda: common.throughput(domains, pairs, args.count, words)
        )
    return figures


def main():
    parser = common.parser(__doc__, ["throughput", "chat"], count=4000)
    parser.add_argument("--program", default="threadpost", help="the installed command")
    parser.add_argument("--database", choices=["sqlite", "postgres"], default="sqlite")
    args = parser.parse_args()
    with common.workspace(args.scratch) as (_, data, stack):
        print(json.dumps(common.rounded(measure(start_domains(data, stack, args), args))))


if __name__ == "__main__":
    main()
