#!/usr/bin/env python3
"""Measure two Threadpost Domains that federate over TLS on loopback, through the public API."""

import http.client
import json
import os
import resource
import secrets
import ssl
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import common
from common import HOST, check, locked, run

NO_RATE_LIMITS = {"PEER_RATE_PER_MINUTE": "0", "PEER_RATE_PER_DAY": "0", "SEND_RATE_PER_DAY": "0"}


class Domain(common.Processes):
    """One `threadpost serve`. `routes` maps every host that it may reach to `ip:port`."""

    def __init__(self, program, name, data, stack, ca, routes, **settings):
        super().__init__(data / name, stack)
        self.program, self.name, self.password = program, name, secrets.token_hex(12)
        self.port = int(routes[f"webmail.{name}"].split(":")[1])
        self.tls = ssl.create_default_context(cafile=ca)
        settings = {
            "DATA_DIR": self.folder / "data",
            "CA_FILE": ca,
            "CONNECT_TO": json.dumps(routes),
            **settings,
        }
        self.env = {f"THREADPOST_{key}": str(value) for key, value in settings.items()}
        self.folder.mkdir()
        common.make_cert(ca, self.folder, f"DNS:webmail.{name},IP:{HOST}")
        self.command("init", name)

    def command(self, *words, stdin=None):
        return run(
            self.program,
            *words,
            input=stdin,
            cwd=self.folder,
            env={"PATH": os.environ["PATH"], **self.env},
        )

    def add_account(self, user):
        self.command(
            "account", "add", f"{user}@{self.name}", "--password-stdin", stdin=self.password + "\n"
        )

    def serve(self):
        self.child = self.start(
            "serve",
            self.program,
            "serve",
            "--host",
            HOST,
            "--port",
            self.port,
            "--admin-port",
            common.free_ports(1)[0],
            "--tls-cert",
            self.folder / "tls.pem",
            "--tls-key",
            self.folder / "tls.key",
            env=self.env,
        )
        common.wait_for_port(self.port)

    def connect(self):
        return http.client.HTTPSConnection(HOST, self.port, timeout=30, context=self.tls)


def loopback_routes(names):
    """A free port for each name, and a closed one for every other host."""
    hosts = [f"webmail.{name}" for name in names] + ["*"]
    return {
        host: f"{HOST}:{port}"
        for host, port in zip(hosts, common.free_ports(len(hosts)), strict=True)
    }


class Person:
    """A signed-in client with one open connection."""

    def __init__(self, domain, user):
        self.domain, self.address = domain, f"{user}@{domain.name}"
        self.headers, self.connection, self.used = {"Host": f"webmail.{domain.name}"}, None, 0.0
        session = self.call(
            "POST", "/sessions", {"address": self.address, "password": domain.password}
        )
        self.headers["Authorization"] = "Bearer " + session["token"]

    def ask(self, method, path, body=None, headers=None):
        """Return the status and the answer, parsed when it is JSON."""
        if time.monotonic() - self.used > 2:  # servers close idle connections
            self.connection = self.domain.connect()
        self.used, headers = 0.0, {**self.headers, **(headers or {})}
        if isinstance(body, dict):
            body, headers["Content-Type"] = json.dumps(body).encode(), "application/json"
        self.connection.request(method, "/api/v1" + path, body, headers)
        answer = self.connection.getresponse()
        content, self.used = answer.read(), time.monotonic()
        is_json = content and "json" in answer.getheader("Content-Type", "")
        return answer.status, json.loads(content) if is_json else content

    def call(self, method, path, body=None, headers=None):
        status, answer = self.ask(method, path, body, headers)
        check(status < 300, f"{method} {path} answered {status}: {str(answer)[:150]}")
        return answer

    def items(self, path, **query):
        """Every item of a paged list."""
        items, query = [], {"limit": 200, **query}
        while True:
            page = self.call("GET", f"{path}?{urlencode(query)}")
            items += page["items"]
            if not page["next_cursor"]:
                return items
            query["cursor"] = page["next_cursor"]

    def inbox(self):
        return next(one for one in self.call("GET", "/folders")["items"] if one["id"] == "inbox")

    def events(self):
        """Open the event stream and return an iterator over its items."""
        connection = self.domain.connect()
        connection.request("GET", "/api/v1/events", headers=self.headers)
        stream = connection.getresponse()
        check(stream.status == 200, f"/events answered {stream.status}")
        return (json.loads(line[5:]) for line in stream if line.startswith(b"data:"))


class Pair:
    """A sender on A and a recipient on B. Each message starts a thread."""

    def __init__(self, a, b, number):
        self.sender, self.recipient = Person(a, f"user{number}"), Person(b, f"user{number}")
        self.threads, self.sent = [], 0

    def mark(self):
        self.threads = []

    def send(self, body):
        self.sent += 1
        self.threads.append(
            self.sender.call(
                "POST",
                "/threads",
                {
                    "to": [self.recipient.address],
                    "subject": f"Message {self.sent}",
                    "body": body,
                },
            )["thread_id"]
        )

    def arrived(self):
        return self.recipient.inbox()["total"] >= self.sent

    def read(self, thread):
        return self.recipient.call("GET", f"/threads/{thread}/messages")["items"][0]["body"]

    def verify(self, bodies):
        check([self.read(thread) for thread in self.threads] == bodies, "bodies differ")

    def latency(self, count, words):
        arrivals = (one for one in self.recipient.events() if one["type"] == "message.created")
        return common.latency(
            self.send, lambda: self.read(next(arrivals)["thread_id"]), count, words
        )


def exchange(data, stack, args):
    words, ca = common.Words(), common.make_ca(data)
    routes = loopback_routes(["a.test", "b.test"])
    a, b = domains = [
        Domain(args.program, name, data, stack, ca, routes, **NO_RATE_LIMITS)
        for name in ("a.test", "b.test")
    ]

    def prepare(domain):
        for number in range(args.concurrency if "throughput" in args.workloads else 1):
            domain.add_account(f"user{number}")
        domain.serve()

    with locked(args.lock), ThreadPoolExecutor(2) as pool:
        list(pool.map(prepare, domains))
    pairs = [Pair(a, b, 0)]
    pairs[0].latency(20, words)  # warm-up
    figures = {"setup": {"idle_memory_b": b.memory()}}
    if "latency" in args.workloads:
        figures["latency"] = common.repeat(
            "latency", args, lambda: pairs[0].latency(args.latency_count, words)
        )
    if "throughput" in args.workloads:
        servers = {"a": a, "b": b}
        with locked(args.lock):
            pairs += [Pair(a, b, number) for number in range(1, args.concurrency)]
            common.throughput(servers, pairs, 10 * len(pairs), words)  # warm-up
        figures["throughput"] = common.repeat(
            "throughput", args, lambda: common.throughput(servers, pairs, args.count, words)
        )
    return figures


def mailbox(data, stack, args):
    folder, size = data / "mailbox", args.mailbox_size
    for part in ("cur", "new", "tmp"):
        (folder / "Maildir" / part).mkdir(parents=True)
    domain = Domain(
        args.program, "c.test", folder, stack, common.make_ca(folder), loopback_routes(["c.test"])
    )
    domain.add_account("big")
    with locked(args.lock):
        list(common.fill_maildir(folder / "Maildir", "big@c.test", range(size), common.Words()))
        start = time.perf_counter()
        domain.command("import", "big@c.test", folder / "Maildir")
        figures = {
            "messages": size,
            "index_s": time.perf_counter() - start,
            "peak_rss_mib_of_any_command": resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
            / 1024,
        }
    domain.serve()
    person = Person(domain, "big")
    check(person.inbox()["total"] == size // 4, "the import made other conversations")
    queries = {"newest_50_conversations": ("folder=inbox", 50)}
    for name, word, every in common.PLANTED:
        queries[f"search_{name}"] = (f"q={word}", min(50, len(range(0, size, every))))
    for name, (query, rows) in queries.items():
        times = []
        with locked(args.lock):
            for _ in range(args.queries + 1):
                start = time.perf_counter()
                page = person.call("GET", f"/threads?{query}")
                times.append(time.perf_counter() - start)
                check(len(page["items"]) == rows, f"{len(page['items'])} rows for {query}")
        dates = [thread["last_message_at"] for thread in page["items"]]
        check(dates == sorted(dates, reverse=True) or name == "search_common", "not newest first")
        figures[name] = {
            "first_ms": 1000 * times[0],
            "open_connection": common.percentiles(times[1:]),
        }
    return figures


def main():
    p = common.parser(__doc__, ["throughput", "latency", "mailbox"], count=4000)
    p.add_argument("--program", default="threadpost", help="the installed command")
    p.add_argument("--mailbox-size", type=int, default=100_000, help="messages in the big mailbox")
    p.add_argument("--queries", type=int, default=20, help="repeats of each mailbox query")
    args = p.parse_args()
    figures = {"peer": "threadpost"}
    with common.workspace(args.scratch) as (_, data, stack):
        if args.workloads != ["mailbox"]:
            figures.update(exchange(data, stack, args))
        if "mailbox" in args.workloads:
            figures["mailbox"] = mailbox(data, stack, args)
    print(json.dumps(common.rounded(figures)))


if __name__ == "__main__":
    main()
