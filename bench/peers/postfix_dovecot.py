#!/usr/bin/env python3
"""Measure two Postfix + Dovecot servers that exchange mail on loopback. Needs root on Debian 12."""

import base64
import email.utils
import json
import os
import pwd
import re
import secrets
import smtplib
import socket
import subprocess
import time

import common
from common import HOST, check, locked, log, run

PACKAGES = ["postfix", "dovecot-core", "dovecot-imapd", "dovecot-lmtpd", "openssl"]
MAIL_USER = "nobody"

MAIN_CF = """\
compatibility_level = 3.6
myhostname = {domain}
queue_directory = {folder}/queue
data_directory = {folder}/state
maillog_file = {folder}/postfix.log
maillog_file_prefixes = {folder}
inet_interfaces = {host}
inet_protocols = ipv4
mynetworks = {host}/32
mydestination =
alias_maps =
smtpd_peername_lookup = no
smtp_dns_support_level = disabled
default_transport = error:no route
relay_transport = error:no route
local_transport = error:no route
transport_maps = inline:{{ {peer_domain}=smtp:[{host}]:{peer_port} }}
virtual_mailbox_domains = {domain}
virtual_transport = lmtp:unix:private/dovecot
smtpd_relay_restrictions = reject_unauth_destination
smtpd_tls_chain_files = {folder}/tls.key, {folder}/tls.pem
smtpd_tls_security_level = encrypt
smtpd_tls_received_header = yes
smtp_tls_security_level = secure
smtp_tls_secure_cert_match = {peer_domain}
smtp_tls_CAfile = {ca}
smtp_tls_session_cache_database = btree:{folder}/state/tls_cache
smtp_tls_connection_reuse = {reuse}
smtp_connection_cache_destinations = static:all
lmtp_connection_cache_destinations = static:all
in_flow_delay = 0
"""
MAIN_CF_DKIM = "smtpd_milters = unix:private/dkim\n"

LISTENERS = """\
{host}:{smtp_port} inet n - n - - smtpd
{host}:{submit_port} inet n - n - - smtpd
  -o smtpd_tls_security_level=none
  -o smtpd_relay_restrictions=permit_mynetworks,reject
"""
# Postfix's inner services, without chroot: name, private, wake-up, process limit, program.
SERVICES = [
    ("qmgr", "n", 300, 1, "qmgr"),
    ("cleanup", "n", "-", 0, "cleanup"),
    ("rewrite", "y", "-", "-", "trivial-rewrite"),
    ("tlsmgr", "y", "-", 1, "tlsmgr"),
    ("tlsproxy", "y", "-", 0, "tlsproxy"),
    ("flush", "n", "-", 0, "flush"),
    ("retry", "y", "-", "-", "error"),
    *((name, "y", "-", "-", name) for name in ("smtp", "lmtp", "error", "proxymap")),
    *((name, "y", "-", 1, name) for name in ("anvil", "scache")),
    *((name, "y", "-", 0, "bounce") for name in ("bounce", "defer", "trace")),
]

DOVECOT_CONF = """\
base_dir = {folder}/dovecot
state_dir = {folder}/dovecot-state
log_path = {folder}/dovecot.log
protocols = imap lmtp
listen = {host}
ssl = no
mail_location = maildir:~/Maildir
maildir_very_dirty_syncs = yes
passdb {{
  driver = static
  args = password={password}
}}
userdb {{
  driver = static
  args = uid={uid} gid={gid} home={folder}/mail/%n allow_all_users=yes
}}
service imap-login {{
  inet_listener imap {{
    port = {imap_port}
  }}
}}
service lmtp {{
  unix_listener {folder}/queue/private/dovecot {{
    user = postfix
  }}
}}
"""
DOVECOT_FTS = """\
mail_plugins = fts fts_{fts}
default_vsz_limit = 0
plugin {{
  fts = {fts}
  fts_{fts} = {fts_options}
  fts_enforced = yes
}}
"""
FTS_OPTIONS = {"xapian": "partial=3 full=20"}

# Public keys come from a file, so that verifying asks no name server.
OPENDKIM_CONF = """\
Background no
UserID postfix
Socket local:{folder}/queue/private/dkim
Domain {domain}
Selector mail
KeyFile {folder}/dkim.key
RequireSafeKeys no
SignatureAlgorithm ed25519-sha256
Canonicalization relaxed/relaxed
TestPublicKeys {keys}
"""


class Server(common.Processes):
    """One mail domain: Postfix, Dovecot and, if asked for, OpenDKIM."""

    def __init__(self, name, data, stack, ports):
        super().__init__(data / name, stack)
        self.domain, self.password = f"{name}.test", secrets.token_hex(12)
        self.smtp_port, self.submit_port, self.imap_port = ports
        self.account, self.lines = pwd.getpwnam(MAIL_USER), {}
        self.env = {"DOVECOT_HOSTNAME": name, "DOVECOT_HOSTDOMAIN": self.domain}  # no look-up
        self.values = dict(vars(self), host=HOST, uid=self.account.pw_uid, gid=self.account.pw_gid)
        (self.folder / "queue/private").mkdir(parents=True)
        common.give(self.folder / "mail", MAIL_USER)

    def write(self, name, template, **values):
        text = template.format(**self.values, **values)
        self.lines[name] = common.config_lines(text)
        (self.folder / name).write_text(text)
        return self.folder / name

    def make_dkim_key(self, keys):
        key = self.folder / "dkim.key"
        run("openssl", "genpkey", "-algorithm", "ed25519", "-out", key)
        public = subprocess.check_output(
            ["openssl", "pkey", "-in", key, "-pubout", "-outform", "DER"]
        )[-32:]
        os.chown(key, pwd.getpwnam("postfix").pw_uid, -1)
        with keys.open("a") as out:
            print(
                f"mail._domainkey.{self.domain} v=DKIM1; k=ed25519; "
                f"p={base64.b64encode(public).decode()}",
                file=out,
            )

    def start_postfix(self, peer, ca, keys, reuse):
        common.make_cert(ca, self.folder, "DNS:" + self.domain)
        common.give(self.folder / "queue/private", "postfix").chmod(0o700)
        main = self.write(
            "main.cf",
            MAIN_CF + (MAIN_CF_DKIM if keys else ""),
            ca=ca,
            reuse=reuse,
            peer_domain=peer.domain,
            peer_port=peer.smtp_port,
        )
        services = "".join(
            f"{name} unix {private} - n {wake} {limit} {program}\n"
            for name, private, wake, limit, program in SERVICES
        )
        master = self.write(
            "master.cf", LISTENERS + services + "postlog unix-dgram n - n - 1 postlogd\n"
        )
        for path in (main, master):  # Postfix waits on a file that changed a moment ago
            os.utime(path, (time.time() - 60,) * 2)
        run("postfix", "-c", self.folder, "check")  # makes the queue folders
        if keys:
            conf = self.write("opendkim.conf", OPENDKIM_CONF, keys=keys)
            self.start("opendkim", "opendkim", "-x", conf)
            common.wait_until((self.folder / "queue/private/dkim").exists, "OpenDKIM", 10)
        daemons = run("postconf", "-c", self.folder, "-h", "daemon_directory")
        self.start("postfix", f"{daemons}/master", "-c", self.folder)
        common.wait_for_port(self.submit_port)

    def start_dovecot(self, fts="none"):
        conf = self.write(
            "dovecot.conf",
            DOVECOT_CONF + (DOVECOT_FTS if fts != "none" else ""),
            fts=fts,
            fts_options=FTS_OPTIONS.get(fts),
        )
        self.start("dovecot", "dovecot", "-F", "-c", conf, env=self.env)
        common.wait_for_port(self.imap_port)

    def doveadm(self, *command):
        return run(
            "doveadm", "-c", self.folder / "dovecot.conf", *command, env={**os.environ, **self.env}
        )


class Imap:
    """Just enough IMAP, with little parsing so that the client's cost stays small."""

    def __init__(self, server, user):
        self.socket = socket.create_connection((HOST, server.imap_port), common.DEADLINE_S)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.stream, self.exists = self.socket.makefile("rb"), 0
        self.stream.readline()
        self.ask(f"LOGIN {user}@{server.domain} {server.password}")
        self.ask("SELECT INBOX")

    def line(self):
        line = self.stream.readline()
        check(line, "the IMAP server hung up")
        if line.endswith(b" EXISTS\r\n"):
            self.exists = int(line.split()[1])
        return line

    def answer(self):
        """Return the untagged lines and the literals before the tagged reply."""
        lines, literals = [], []
        while not (line := self.line()).startswith(b"t "):
            lines.append(line)
            if line.endswith(b"}\r\n"):
                literals.append(self.stream.read(int(line[line.rindex(b"{") + 1 : -3])))
        check(line.startswith(b"t OK"), line)
        return lines, literals

    def ask(self, command):
        self.socket.sendall(f"t {command}\r\n".encode())
        return self.answer()

    def idle_until(self, count):
        self.socket.sendall(b"t IDLE\r\n")
        while self.exists < count:
            self.line()
        self.socket.sendall(b"DONE\r\n")
        self.answer()

    def close(self):
        self.ask("LOGOUT")
        self.stream.close()
        self.socket.close()


class Pair:
    """A sender on A with an open SMTP connection and a recipient on B with an open mailbox."""

    def __init__(self, a, b, number, dkim):
        self.a, self.b, self.user, self.dkim = a, b, f"user{number}", dkim
        self.imap, self.smtp = Imap(b, self.user), None
        self.sent = self.marked = self.imap.exists

    def mark(self):
        if self.smtp:  # Postfix drops a connection that sat idle, so each run has its own
            self.smtp.close()
        self.smtp = smtplib.SMTP(HOST, self.a.submit_port, "client.test", common.DEADLINE_S)
        self.marked = self.sent

    def send(self, body):
        sender, recipient = (f"{self.user}@{server.domain}" for server in (self.a, self.b))
        self.sent += 1
        self.smtp.sendmail(
            sender,
            [recipient],
            (
                f"From: {sender}\nTo: {recipient}\nSubject: Message {self.sent}\n"
                f"Date: {email.utils.formatdate()}\nMessage-ID: <{self.sent}.{sender}>\n\n{body}\n"
            ),
        )

    def arrived(self):
        self.imap.ask("NOOP")
        return self.imap.exists >= self.sent

    def read(self, numbers):
        bodies = []
        for message in self.imap.ask(f"FETCH {numbers} BODY.PEEK[]")[1]:
            head, _, body = message.decode().replace("\r\n", "\n").partition("\n\n")
            check("using TLSv1" in head, "a message came without TLS")
            check(not self.dkim or "dkim=pass" in head, "DKIM did not pass:\n" + head)
            bodies.append(body.rstrip("\n"))
        return bodies

    def verify(self, bodies):
        check(sorted(self.read(f"{self.marked + 1}:*")) == sorted(bodies), "bodies differ")

    def latency(self, count, words, idle=False):
        def receive():
            wanted = self.imap.exists + 1
            if idle:
                self.imap.idle_until(wanted)
            else:
                common.wait_until(
                    lambda: self.imap.ask("NOOP") and self.imap.exists >= wanted,
                    "the message did not arrive",
                    20,
                    0.001,
                )
            return self.read(wanted)[0]

        self.mark()
        return common.latency(self.send, receive, count, words)


def write_maildir(server, user, numbers, words):
    home = server.folder / "mail" / user
    for part in ("", "Maildir", "Maildir/cur", "Maildir/new", "Maildir/tmp"):
        common.give(home / part, MAIL_USER)
    for path in common.fill_maildir(home / "Maildir", f"{user}@{server.domain}", numbers, words):
        os.chown(path, server.account.pw_uid, server.account.pw_gid)


def fetch_rows(imap, uids, wanted=50):
    lines, _ = imap.ask(
        f"UID FETCH {b','.join(uids).decode()} (FLAGS BODY.PEEK[HEADER.FIELDS (FROM SUBJECT DATE)])"
    )
    check(sum(b" FETCH (" in line for line in lines) >= wanted, "too few rows")


def newest_by_position(imap):
    _, rows = imap.ask(
        f"FETCH {imap.exists - 49}:* (UID FLAGS BODY.PEEK[HEADER.FIELDS (FROM SUBJECT DATE)])"
    )
    check(len(rows) == 50, "too few rows")


def newest_by_sort(imap):
    fetch_rows(imap, imap.ask("UID SORT (REVERSE DATE) UTF-8 ALL")[0][-1].split(None, 52)[2:52])


def newest_conversations(imap):
    # REFS orders threads by their latest message; the generated ones never branch.
    threads = imap.ask("UID THREAD REFS UTF-8 ALL")[0][-1].rsplit(b"(", 50)[1:]
    fetch_rows(imap, re.findall(rb"\d+", b" ".join(threads)))


def search(word, hits):
    def query(imap):
        uids = imap.ask(f"UID SEARCH BODY {word}")[0][-1].split()[2:]
        check(len(uids) == hits, f"{len(uids)} hits for {word}, not {hits}")
        fetch_rows(imap, uids[-50:], min(hits, 50))

    return query


def time_queries(server, queries, args):
    """Time each query on a connection that stays open, and again with a log-in each time."""

    def kept(query, imap):
        start = time.perf_counter()
        query(imap)
        return time.perf_counter() - start

    def fresh(query, _):
        start = time.perf_counter()
        imap = Imap(server, "big")
        query(imap)
        took = time.perf_counter() - start
        imap.close()
        return took

    figures = {}
    for name, query in queries.items():
        with locked(args.lock):
            imap = Imap(server, "big")
            figures[name] = {"first_ms": 1000 * kept(query, imap)}  # also warms the caches
            for label, measure in (("open_connection", kept), ("new_connection", fresh)):
                times = []
                while len(times) < args.queries and sum(times) < args.query_budget:
                    times.append(measure(query, imap))
                figures[name][label] = common.percentiles(times)
            imap.close()
        log(name, common.rounded(figures[name]))
    return figures


def mailbox(data, stack, args):
    server = Server("c", data, stack, common.free_ports(3))
    server.start_dovecot(args.fts)
    words, size, indexing = common.Words(), args.mailbox_size, 0.0
    step = args.index_batch or {"xapian": 4000, "none": size}[args.fts]
    for at in range(0, size, step):
        with locked(args.lock):
            write_maildir(server, "big", range(at, min(at + step, size)), words)
            start = time.perf_counter()
            server.doveadm("-o", "maildir_very_dirty_syncs=no", "index", "-u", "big", "INBOX")
            indexing += time.perf_counter() - start
            os.sync()
        log(f"indexed {min(at + step, size)} messages in {indexing:.1f} s")
    queries = {
        "newest_50_by_position": newest_by_position,
        "newest_50_by_sort": newest_by_sort,
        "newest_50_conversations": newest_conversations,
    }
    hits = {}
    for name, word, every in common.PLANTED:
        hits[name] = len(range(0, size, every))
        queries[f"search_{name}"] = search(word, hits[name])
    maildir = server.folder / "mail/big/Maildir"
    fts_files = [*maildir.glob("xapian-indexes/*/*")]
    return {
        "messages": size,
        "fts": args.fts,
        "index_s": indexing,
        "hits": hits,
        "fts_index_mib": sum(path.stat().st_size for path in fts_files) / 2**20,
        **time_queries(server, queries, args),
    }


def exchange(data, stack, args):
    words, ports = common.Words(), common.free_ports(6)
    with locked(args.lock):
        start = time.perf_counter()
        a, b = Server("a", data, stack, ports[:3]), Server("b", data, stack, ports[3:])
        ca, keys = common.make_ca(data), data / "dkim-keys" if args.dkim else None
        for server in (a, b) if keys else ():
            server.make_dkim_key(keys)
        for server, peer in ((a, b), (b, a)):
            server.start_postfix(peer, ca, keys, args.tls_reuse)
            server.start_dovecot()
        pairs = [Pair(a, b, 0, args.dkim)]
        pairs[0].latency(1, words)
        figures = {
            "setup": {
                "configure_to_first_message_s": time.perf_counter() - start,
                "config_lines_per_server": a.lines,
                "idle_memory_b": b.memory(),
            }
        }
        servers = {"a": a, "b": b}
        if "latency" in args.workloads:
            pairs[0].latency(20, words)  # warm-up
    if "latency" in args.workloads:
        figures["latency_noop_poll"] = common.repeat(
            "latency", args, lambda: pairs[0].latency(args.latency_count, words)
        )
    if "idle" in args.workloads:
        with locked(args.lock):
            figures["latency_imap_idle"] = pairs[0].latency(args.idle_count, words, idle=True)
    if "throughput" in args.workloads:
        with locked(args.lock):
            pairs += [Pair(a, b, number, args.dkim) for number in range(1, args.concurrency)]
            common.throughput(servers, pairs, 10 * len(pairs), words)  # warm-up
        figures["throughput"] = common.repeat(
            "throughput", args, lambda: common.throughput(servers, pairs, args.count, words)
        )
    return figures


def main():
    p = common.parser(__doc__, ["throughput", "latency", "idle", "mailbox"], count=2000)
    p.add_argument("--dkim", action="store_true", help="sign on A and verify on B, with Ed25519")
    p.add_argument(
        "--tls-reuse",
        choices=["yes", "no"],
        default="yes",
        help="keep TLS connections between the servers open",
    )
    p.add_argument("--idle-count", type=int, default=40, help="messages in the IMAP IDLE run")
    p.add_argument("--mailbox-size", type=int, default=100_000, help="messages in the big mailbox")
    p.add_argument("--fts", choices=[*FTS_OPTIONS, "none"], default="xapian", help="search index")
    p.add_argument("--index-batch", type=int, help="messages indexed at a time; else by --fts")
    p.add_argument("--queries", type=int, default=20, help="repeats of each mailbox query")
    p.add_argument(
        "--query-budget",
        type=float,
        default=20,
        help="seconds after which a mailbox query is repeated no more",
    )
    args = p.parse_args()
    if os.geteuid():
        p.error("Postfix has to be started by root")

    packages = PACKAGES + ["opendkim"] * args.dkim
    packages += ["dovecot-fts-xapian"] * ("mailbox" in args.workloads and args.fts == "xapian")
    start = time.perf_counter()
    common.apt_install(packages)
    figures = {
        "peer": "postfix+dovecot",
        "install_s": time.perf_counter() - start,
        "versions": {name: run("dpkg-query", "-Wf", "${Version}", name) for name in packages},
        "options": {
            key: value for key, value in vars(args).items() if key not in ("scratch", "lock")
        },
    }
    with common.workspace(args.scratch) as (_, data, stack):
        if args.workloads != ["mailbox"]:
            figures.update(exchange(data, stack, args))
        if "mailbox" in args.workloads:
            figures["mailbox"] = mailbox(data, stack, args)
    print(json.dumps(common.rounded(figures)))


if __name__ == "__main__":
    main()
