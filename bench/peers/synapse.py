#!/usr/bin/env python3
"""Measure two Matrix Synapse servers that federate over TLS on loopback."""

import hmac
import http.client
import itertools
import json
import os
import secrets
import signal
import subprocess
import sys
import time
from ipaddress import ip_network
from pathlib import Path
from urllib.parse import quote, urlencode

import common
from common import HOST, check, locked, run

CLIENT = "/_matrix/client/v3"
UNLIMITED = {"per_second": 1_000_000, "burst_count": 1_000_000}
# Synapse does not apply ip_range_whitelist to a server name that is an address.
EVERY_OTHER_ADDRESS = ["::/0", *map(str, ip_network("0.0.0.0/0").address_exclude(ip_network(HOST)))]


def install(scratch, args):
    """Install into a virtual environment; return its Python and PostgreSQL's folder."""
    python = scratch / "venv/bin/python"
    if not python.exists():
        run(sys.executable, "-m", "venv", scratch / "venv")
    packages, postgres = [f"matrix-synapse=={args.version}"], None
    if args.database == "postgres":
        packages.append("psycopg2-binary")
        common.apt_install(["postgresql"])
        postgres = max(Path("/usr/lib/postgresql").glob("*/bin/initdb")).parent
    run(python, "-m", "pip", "install", *packages)
    return python, postgres


def yaml_lines(value):
    """Count the lines that a value takes in block-style YAML."""
    if isinstance(value, dict):
        return sum(
            1 + (yaml_lines(item) if isinstance(item, (dict, list)) else 0)
            for item in value.values()
        )
    return sum(yaml_lines(item) if isinstance(item, dict) else 1 for item in value)


class Server(common.Processes):
    """One homeserver in one process, with a database of its own."""

    def __init__(self, name, data, stack, ports):
        super().__init__(data / name, stack)
        self.folder.mkdir()
        self.client_port, self.federation_port = ports
        # An address with a port as the name means no DNS, SRV or well-known look-up.
        self.name, self.secret = f"{HOST}:{self.federation_port}", secrets.token_hex(16)
        self.lines = {}

    def start_postgres(self, programs):
        folder, as_user = self.folder / "pg", {}
        folder.mkdir()
        if os.geteuid() == 0:
            common.give(folder, "postgres")
            as_user = {"user": "postgres", "group": "postgres", "extra_groups": []}
        run(
            programs / "initdb",
            "-D",
            folder,
            "-U",
            "synapse",
            "--locale=C",
            "-E",
            "UTF8",
            cwd=folder,
            **as_user,
        )
        self.start(
            "postgres",
            programs / "postgres",
            "-D",
            folder,
            "-k",
            folder,
            "-c",
            "listen_addresses=",
            "-c",
            "shared_buffers=512MB",
            stop_signal=signal.SIGINT,
            **as_user,
        )
        common.wait_until(
            lambda: not subprocess.call([programs / "pg_isready", "-qh", folder]),
            "PostgreSQL did not start",
            30,
            0.1,
        )
        return {
            "name": "psycopg2",
            "args": {
                "host": str(folder),
                "user": "synapse",
                "dbname": "postgres",
                "cp_min": 5,
                "cp_max": 10,
            },
        }

    def start_synapse(self, python, postgres, peer, ca):
        common.make_cert(ca, self.folder, "IP:" + HOST)
        database = (
            self.start_postgres(postgres)
            if postgres
            else {"name": "sqlite3", "args": {"database": "homeserver.db"}}
        )
        needed = {
            "server_name": self.name,
            "report_stats": False,
            "signing_key_path": "signing.key",
            "registration_shared_secret": self.secret,
            "database": database,
            "listeners": [
                {
                    "port": port,
                    "type": "http",
                    "tls": tls,
                    "bind_addresses": [HOST],
                    "resources": [{"names": [resource]}],
                }
                for port, tls, resource in (
                    (self.client_port, False, "client"),
                    (self.federation_port, True, "federation"),
                )
            ],
            "tls_certificate_path": "tls.pem",
            "tls_private_key_path": "tls.key",
        }
        loopback = {
            "federation_custom_ca_list": [str(ca)],
            "federation_domain_whitelist": [self.name, peer.name],
            "trusted_key_servers": [],
            "url_preview_enabled": False,
            "ip_range_blacklist": EVERY_OTHER_ADDRESS,
        }
        tuning = {
            "log_config": "log.yaml",
            "presence": {"enabled": False},
            "caches": {"global_factor": 2},
            "background_updates": {"sleep_enabled": False},
            "bcrypt_rounds": 4,  # shortens making the users; no timed run uses a password
            "rc_message": UNLIMITED,
            "rc_room_creation": UNLIMITED,
            "rc_joins": {"local": UNLIMITED, "remote": UNLIMITED},
            "rc_invites": {"per_room": UNLIMITED, "per_user": UNLIMITED, "per_issuer": UNLIMITED},
            "rc_federation": {
                "sleep_limit": 1_000_000,
                "reject_limit": 1_000_000,
                "concurrent": 100,
            },
        }
        logging = {
            "version": 1,
            "handlers": {"out": {"class": "logging.StreamHandler"}},
            "root": {"level": "WARNING", "handlers": ["out"]},
            "disable_existing_loggers": False,
        }
        self.lines = {
            "needed": yaml_lines(needed),
            "loopback": yaml_lines(loopback),
            "tuning": yaml_lines(tuning),
            "logging": yaml_lines(logging),
        }
        for name, settings in (
            ("homeserver.yaml", needed | loopback | tuning),
            ("log.yaml", logging),
        ):
            (self.folder / name).write_text(json.dumps(settings, indent=2))  # JSON is YAML
        command = (python, "-m", "synapse.app.homeserver", "-c", "homeserver.yaml")
        run(*command, "--generate-keys", cwd=self.folder)
        self.start("synapse", *command)

    def wait_until_settled(self):
        admin = User(self, "admin", admin=True)

        def settled():
            status = admin.call("GET", "/_synapse/admin/v1/background_updates/status")
            return not status["current_updates"]

        for _ in range(3):  # the list is also empty for a moment between two updates
            time.sleep(0.5)
            common.wait_until(settled, "background updates", 60, 0.2)


class User:
    """A registered user with one keep-alive connection."""

    def __init__(self, server, name, admin=False):
        self.http = http.client.HTTPConnection(HOST, server.client_port, common.DEADLINE_S)
        self.headers, path = {"Content-Type": "application/json"}, "/_synapse/admin/v1/register"
        nonce, password = self.call("GET", path)["nonce"], secrets.token_hex(8)
        signed = "\0".join([nonce, name, password, "admin" if admin else "notadmin"])
        account = self.call(
            "POST",
            path,
            {
                "nonce": nonce,
                "username": name,
                "password": password,
                "admin": admin,
                "mac": hmac.new(server.secret.encode(), signed.encode(), "sha1").hexdigest(),
            },
        )
        self.id = account["user_id"]
        self.headers["Authorization"] = "Bearer " + account["access_token"]

    def call(self, method, path, body=None, **query):
        self.http.request(
            method,
            f"{path}?{urlencode(query)}" if query else path,
            None if body is None else json.dumps(body).encode(),
            self.headers,
        )
        response = self.http.getresponse()
        payload = response.read()
        check(response.status == 200, f"{method} {path}: {response.status} {payload[:300]}")
        return json.loads(payload)


class Pair:
    """A sender on A and a recipient on B in a room of their own."""

    def __init__(self, a, b, number):
        self.sender, self.recipient = User(a, f"user{number}"), User(b, f"user{number}")
        self.room = self.sender.call(
            "POST",
            CLIENT + "/createRoom",
            {"preset": "private_chat", "invite": [self.recipient.id]},
        )["room_id"]
        self.recipient.call("POST", f"{CLIENT}/join/{quote(self.room)}", {}, via=a.name)
        self.path, self.serial = f"{CLIENT}/rooms/{quote(self.room)}", itertools.count()
        self.last = self.since = None

    def mark(self):
        for user in (self.sender, self.recipient):
            user.http.close()  # it may have sat idle for too long; it reopens by itself

    def send(self, body):
        self.last = self.sender.call(
            "PUT",
            f"{self.path}/send/m.room.message/{next(self.serial)}",
            {"msgtype": "m.text", "body": body},
        )["event_id"]

    def page(self, **query):
        return self.recipient.call("GET", self.path + "/messages", dir="b", **query)

    def arrived(self):
        return self.page(limit=1)["chunk"][0]["event_id"] == self.last

    def verify(self, bodies):
        read, query = [], {}
        while len(read) < len(bodies):
            page = self.page(limit=min(100, len(bodies) - len(read)), **query)
            read += [event["content"].get("body") for event in page["chunk"]]
            query = {"from": page["end"]}
        check(read[::-1] == bodies, "bodies differ")

    def sync(self, **query):
        reply = self.recipient.call("GET", CLIENT + "/sync", **query)
        self.since = reply["next_batch"]
        room = reply.get("rooms", {}).get("join", {}).get(self.room, {})
        return [
            event["content"]["body"]
            for event in room.get("timeline", {}).get("events", [])
            if event["type"] == "m.room.message"
        ]

    def latency(self, count, words):
        def receive():
            for _ in range(10):
                if bodies := self.sync(since=self.since, timeout=2000):
                    return bodies[0]
            raise TimeoutError("the message did not arrive")

        self.mark()
        self.sync(**({"since": self.since} if self.since else {}))
        return common.latency(self.send, receive, count, words)


def exchange(python, postgres, data, stack, args):
    words, ports = common.Words(), common.free_ports(4)
    with locked(args.lock):
        start = time.perf_counter()
        a, b = Server("a", data, stack, ports[:2]), Server("b", data, stack, ports[2:])
        ca = common.make_ca(data)
        for server, peer in ((a, b), (b, a)):
            server.start_synapse(python, postgres, peer, ca)
        for port in ports:
            common.wait_for_port(port)
        pairs = [Pair(a, b, 0)]
        pairs[0].latency(1, words)
        figures = {
            "setup": {
                "configure_to_first_message_s": time.perf_counter() - start,
                "config_lines_per_server": a.lines,
                "idle_memory_b": b.memory(),
            }
        }
        servers = {"a": a, "b": b}
        for server in servers.values():
            server.wait_until_settled()
        if "latency" in args.workloads:
            pairs[0].latency(20, words)  # warm-up
    if "latency" in args.workloads:
        figures["latency_sync_long_poll"] = common.repeat(
            "latency", args, lambda: pairs[0].latency(args.latency_count, words)
        )
    if "throughput" in args.workloads:
        with locked(args.lock):
            pairs += [Pair(a, b, number) for number in range(1, args.concurrency)]
            common.throughput(servers, pairs, 10 * len(pairs), words)  # warm-up
        figures["throughput"] = common.repeat(
            "throughput", args, lambda: common.throughput(servers, pairs, args.count, words)
        )
    return figures


def main():
    p = common.parser(__doc__, ["throughput", "latency"], count=1000)
    p.add_argument("--database", choices=["sqlite", "postgres"], default="sqlite", help="storage")
    p.add_argument("--version", default="1.163.2", help="release of matrix-synapse to install")
    args = p.parse_args()
    with common.workspace(args.scratch) as (scratch, data, stack):
        start = time.perf_counter()
        python, postgres = install(scratch, args)
        figures = {
            "peer": "synapse",
            "install_s": time.perf_counter() - start,
            "versions": {
                "matrix-synapse": args.version,
                "python": run(python, "-V"),
                "database": run(postgres / "postgres", "-V")
                if postgres
                else run(python, "-c", "import sqlite3; print(sqlite3.sqlite_version)"),
            },
            "options": {
                key: value for key, value in vars(args).items() if key not in ("scratch", "lock")
            },
        }
        figures.update(exchange(python, postgres, data, stack, args))
    print(json.dumps(common.rounded(figures)))


if __name__ == "__main__":
    main()
