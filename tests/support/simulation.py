"""Domains with their real databases and rules, on a network that a seed controls.

It delays, reorders and duplicates envelopes and loses answers. Clocks are skewed by minutes.
"""

import json
import random
import secrets
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import select

from threadpost.accounts.create import create_account
from threadpost.accounts.schemas import NewAccount
from threadpost.admin.invariants import find_faults
from threadpost.core.clock import MINUTE, Clock, real_now
from threadpost.core.database import Database
from threadpost.core.errors import Problem
from threadpost.core.settings import Settings
from threadpost.federation.accept import Post, accept_all
from threadpost.federation.kinds import KINDS
from threadpost.federation.unpack import Unpacked
from threadpost.migrations.upgrade import migrate
from threadpost.outbox.jobs import busy_lanes
from threadpost.outbox.outcomes import Outcome, Report, Verdict
from threadpost.peers.inbound import Arrival
from threadpost.peers.judge import judge
from threadpost.peers.parcels import Parcel
from threadpost.peers.pins import Peer
from threadpost.protocol.descriptor import Descriptor
from threadpost.protocol.envelope import MailEnvelope
from threadpost.protocol.signature import encode_tagged
from threadpost.protocol.wire import read_model
from threadpost.threads.gate import find_seat
from threadpost.threads.invite import invite
from threadpost.threads.leave import remove_member
from threadpost.threads.pack import pack_mail
from threadpost.threads.read import list_messages
from threadpost.threads.send import Send, send_one
from threadpost.threads.settle import settle
from threadpost.threads.tables import messages, threads
from threadpost.threads.write import Content
from threadpost_worker.conclude import conclude
from threadpost_worker.job_kind import JobKind
from threadpost_worker.turns import Turn, take_turn

LETTERS = "abcd"
PEOPLE = [f"{letter}{number}" for letter in LETTERS for number in (1, 2)]
NOBODIES = [f"{letter}9" for letter in LETTERS]

_JOB_KINDS = {"mail": JobKind(1 << 50, pack=pack_mail, settle=settle)}


def address(name):
    return f"{name}@{name[0]}.test"


class _SkewedClock(Clock):
    def __init__(self):
        self.offset = 0

    def now(self):
        return real_now() + self.offset


class Flight(NamedTuple):
    origin: str
    lease: int
    parcel: Parcel

    @property
    def route(self):
        """Such as `ab`, from A to B."""
        return self.origin + self.parcel.job.lane[0]

    @property
    def is_history(self):
        return self.parcel.job.payload["history"]


class Simulation:
    def __init__(self, folder):
        self.domains, self.people, self.flights = {}, {}, []
        for letter in LETTERS:
            (folder / letter).mkdir()
            db = Database(Settings(domain=f"{letter}.test", data_dir=folder / letter))
            migrate(db)
            db.clock = _SkewedClock()
            self.domains[letter] = db
        for name in PEOPLE:
            with self.domains[name[0]].transaction() as tx:
                self.people[name] = create_account(tx, NewAccount(address=address(name)), None)

    def close(self):
        for db in self.domains.values():
            with db.snapshot() as tx:
                assert find_faults(tx) == []
            db.close()

    def reseed(self, seed):
        self.random, self._now = random.Random(seed), max(self._offsets())
        self.skew(**{letter: self.random.randint(-4, 4) for letter in LETTERS})

    def _offsets(self):
        return [db.clock.offset for db in self.domains.values()]

    def skew(self, **minutes):
        for letter, amount in minutes.items():
            self.domains[letter].clock.offset = self._now + amount * MINUTE

    # What people do. After each, the network runs for a random while, unless `hold` says not to.

    def write(self, name, *to, hold=False):
        send = Send(self.people[name], Content("first"), to=[address(one) for one in to])
        self.thread = self._act(name, hold, send_one, send).thread_id

    def reply(self, name, body="reply", hold=False):
        self._act(name, hold, send_one, Send(self.people[name], Content(body), (), self.thread))

    def invite(self, name, other, hold=False):
        self._act(name, hold, invite, self.people[name], self.thread, [address(other)])

    def leave(self, name, hold=False):
        self._act(name, hold, remove_member, self.people[name], self.thread, address(name))

    def act_at_random(self):
        name = self.random.choice([one for one in PEOPLE if self.is_member(one)] or PEOPLE)
        other = self.random.choice(PEOPLE + NOBODIES)
        acts = [(self.reply,), (self.invite, other), (self.invite, other), (self.leave,)]
        act, *arguments = self.random.choice(acts)
        with suppress(Problem):
            act(name, *arguments)

    def _act(self, name, hold, action, *arguments):
        with self.domains[name[0]].transaction() as tx:
            result = action(tx, *arguments)
        for _ in range(0 if hold else self.random.randint(0, 4)):
            self._step(lambda _: True)
        return result

    # The network.

    def run(self, until=None, only=lambda _: True):
        """Until the condition holds, or else until the queues have drained."""
        for _ in range(2000):
            if until() if until else not self._has_work():
                return
            self._step(only)
        raise AssertionError(f"stuck, with {[flight.parcel.envelope for flight in self.flights]}")

    def _has_work(self):
        return any(self._lanes(letter) for letter in LETTERS)

    def _lanes(self, letter):
        with self.domains[letter].snapshot() as tx:
            return [lane for lane in busy_lanes(tx) if lane.endswith(".test")]

    def _step(self, only):
        ready = [flight for flight in self.flights if only(flight)]
        if ready and self.random.random() < 0.7:
            flight = self.random.choice(ready)
            self.flights.remove(flight)
            self._land(flight)
        elif lanes := [(letter, lane) for letter in LETTERS for lane in self._lanes(letter)]:
            self._take_off(*self.random.choice(lanes))

    def _take_off(self, letter, lane):
        with self.domains[letter].transaction() as tx:
            tx.now += 10 * MINUTE  # past any back-off
            turn = take_turn(tx, _JOB_KINDS, lane, Turn(), [])
        self.flights += [Flight(letter, turn.lease, parcel) for parcel in turn.parcels]

    def _land(self, flight):
        answers = [self._post(flight) for _ in range(self.random.choice([1, 1, 1, 2]))]
        outcome = judge(*answers[-1]) if self.random.random() < 0.85 else Outcome(Verdict.RETRY)
        assert outcome.error in (None, "no_recipients", "not_a_member"), outcome
        job = flight.parcel.job
        with self.domains[flight.origin].transaction() as tx:
            conclude(tx, _JOB_KINDS, job.lane, flight.lease, [Report(job, outcome)], None)

    def _post(self, flight):
        envelope = read_model(MailEnvelope, json.loads(json.dumps(flight.parcel.envelope)))
        sender, key = envelope.origin_domain, encode_tagged(bytes(32))
        pinned = Descriptor(domain=sender, public_key=key, versions=["0.2"], extensions=["roster"])
        arrival = Arrival(Peer(sender, pinned, written_to=True), envelope, [None])
        post = Post(sender, secrets.token_hex(), [Unpacked(KINDS["mail"], arrival)])
        with self.domains[flight.route[1]].transaction() as tx:
            return accept_all(tx, [post])[0][0]

    # What there is to see.

    def seat(self, name):
        with self.domains[name[0]].snapshot() as tx, suppress(Problem):
            return find_seat(tx, self.people[name], self.thread)

    def is_member(self, name):
        return bool((seat := self.seat(name)) and seat.view.is_member)

    def members(self, name):
        return [one.partition("@")[0] for one in self.seat(name).conversation.roster.members()]

    def reads(self, name):
        seat = self.seat(name)
        with self.domains[name[0]].snapshot() as tx:
            return [(one.id, one.body) for one in list_messages(tx, seat, "asc", 999, None).items]

    def stored(self, letter, origin=None):
        """The bodies that a Domain holds, whoever may see them."""
        query = select(messages).join(threads).where(threads.c.federation_id == self.thread)
        with self.domains[letter].snapshot() as tx:
            return [row.body for row in tx.all(query) if origin in (None, row.origin[0])]

    def settle(self):
        """Drains the queues, checks that everyone agrees, and gives the members."""
        self.run()
        members = [name for name in PEOPLE if self.is_member(name)]
        written = sorted(body for letter in LETTERS for body in self.stored(letter, letter))
        for name in members:
            assert self.members(name) == members
            assert self.reads(name) == self.reads(members[0])
            assert sorted(body for _, body in self.reads(name)) == written
        return members
