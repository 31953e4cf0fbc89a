"""Good input for each parser, with every optional part filled in."""

import json

from deploy.test_peer.envelope import attachment
from threadpost.mailbox.archive.filing import Filing
from threadpost.mailbox.archive.stamp import HEADER, Stamp

ALICE, PAT, PIA = "alice@a.test", "pat@peer.test", "pia@peer.test"
AT, A_WEEK_ON = "2020-03-23T09:00:00Z", "2020-03-30T09:00:00Z"
KEY = "ed25519:" + "A" * 43 + "="
ID_PREFIX = "01941f29-7c00"


def _json(*documents):
    return [json.dumps(one).encode() for one in documents]


def _id(number):
    return f"{ID_PREFIX}-7a31-9d52-{number:012}"


def _envelope(number, kind, **parts):
    head = {"version": "0.3", "kind": kind, "envelope_id": _id(number), "origin_sent_at": AT}
    return head | {"origin_domain": "peer.test", "recipients": [ALICE]} | parts


def _message(number):
    words = {"sender_name": "Pat", "body": "Hello", "body_html": "<p>Hello</p>"}
    return {"federation_id": _id(number), "sender_email": PAT, "sent_at": AT, **words}


_FILE = attachment("plan.txt", b"North") | {"federation_id": _id(10)}
_THREAD = {"federation_id": _id(11), "subject": "Permit", "members": [PAT, PIA, ALICE]}
_DEPARTURES = {
    "in_reply_to": _id(11),
    "members": [PAT, ALICE, "new@peer.test"],
    "left": [PIA],
    "moved": [{"from": PIA, "to": "new@peer.test"}],
    "former": [{"address": "gone@b.test", "sent_at": AT, "federation_id": _id(12)}],
}
_DIRECT = {"federation_id": _id(13), "type": "direct", "members": [PAT, ALICE]}
_GROUP = {"federation_id": _id(14), "type": "group", "name": "Crew", "members": [PAT, ALICE]}
_PLAN = {"title": "Walk", "start": AT, "end": "2020-03-23T10:00:00Z", "time_zone": "Europe/Berlin"}
_WEEKLY = {"frequency": "weekly", "interval": 1, "weekdays": ["mo", "th"], "count": 9}
_REVISION = _PLAN | {
    "federation_id": _id(15),
    "revision": 1,
    "status": "confirmed",
    "organizer": {"email": PAT, "name": "Pat"},
    "attendees": [PAT, PIA, ALICE],
    "description": "By the harbour",
    "repeat": _WEEKLY | {"extra": [A_WEEK_ON]},
    "overrides": [{"occurrence": A_WEEK_ON, "start": "2020-03-31T09:00:00Z", "title": "Run"}],
}
_RSVP = {"attendee_email": PIA, "answer": "yes", "revision": 1, "answered_at": AT, "occurrence": AT}
_READ = {"reader_email": PAT, "up_to": _id(22), "read_at": AT}

_MAIL = _envelope(1, "mail", thread=_THREAD, message=_message(20), attachments=[_FILE])
_REPLY = _envelope(2, "mail", thread=_THREAD | _DEPARTURES, message=_message(21))
_CHAT = _envelope(3, "chat", chat=_DIRECT, message=_message(22))
_RECEIPT = _envelope(4, "chat_read", chat=_DIRECT, read=_READ)
_GROUP_CHAT = _envelope(5, "chat", chat=_GROUP | {"added": [PAT, ALICE]}, message=_message(23))
_MEETING = _envelope(6, "meeting", meeting=_REVISION, attachments=[_FILE])
_ANSWER = _envelope(7, "meeting_rsvp", meeting=_REVISION, rsvp=_RSVP)

ENVELOPES = _json(_MAIL, _CHAT, _GROUP_CHAT, _MEETING)
BATCHES = _json(
    {"envelopes": [_MAIL, _REPLY]},
    {"envelopes": [_CHAT, _RECEIPT]},
    {"envelopes": [_MEETING, _ANSWER]},
)
HEADER_VALUES = [
    b"application/json; charset=utf-8\n0.2\npeer.test\n$NONCE\n$DAY $TIME GMT\ned25519:$SIGNATURE"
]
DESCRIPTORS = _json(
    {"domain": "peer.test", "public_key": KEY, "previous_public_keys": [KEY], "versions": ["0.2"]}
    | {"registrar": True, "chat": True, "max_envelope_bytes": 1000, "extensions": ["batch"]}
)
ADDRESSES = [
    text.encode()
    for text in (' "Ng, Zoë" <Zoë.Ng+x@Bücher.test> ', "mailto:a@xn--bcher-kva.test.", "鈴@虫.test")
]
SEARCHES = [
    b'from:me to:(ann OR "Pat P") -subject:harb* (permit OR -(due friday)) filename:plan.txt',
    b"in:anywhere is:unread -is:starred label:Permits has:attachment OR is:read",
    "after:2020-03-01 before:2040-03-23T09:00+02:00 -before:1.Feb.2021 鈴虫 «Straße»".encode(),
]
CURSOR_KEYS = _json([1], ["a"], [1, 2], [1, "a"], [1, 2, 3], [1, 2, "a"], [1, "a", "b"])
MEETINGS = _json(
    _PLAN | {"repeat": _WEEKLY | {"extra": ["2020-04-01T02:30"]}},
    _PLAN | {"repeat": {"frequency": "monthly", "month_days": [31, -1], "until": "2021-01-31"}},
    _PLAN
    | {"start": "2020-02-29", "end": "2020-03-01", "all_day": True}
    | {"repeat": {"frequency": "yearly", "interval": 2}},
)
SPREADSHEETS = [
    b'address,name,real_email\r\nbob@a.test,Bob,bob@else.test\r\ncy@a.test,"Chen, Cy",\r\n',
    "\ufeffStaff\nFull name;Address;Desk\nZoë;Zoë <ZOE@a.test>;4\n".encode(),
]

_STAMP = Stamp(
    thread_id=_id(30),
    message_id=_id(31),
    sent_at=0,
    subject="Permit",
    sender_name="Pat",
    files=[],
    filing=Filing(folder="archive", labels=["Permits"], unread=True),
    members=[(PAT, "Pat")],
)
MAIL_FILES = [
    b"""From pat@peer.test Mon Mar 23 09:00:00 2020
From: =?iso-8859-1?q?P=E4t?= <pat@peer.test>
To: Crew: "Ng, Zoe" <zoe@a.test>, alice@a.test (Alice);
Date: Mon, 23 Mar 2020 09:00:00 +0100
Subject: =?utf-8?b?6Yi06Jmr?= $ID
Message-ID: <1.$ID>
X-Gmail-Labels: Inbox,Starred,"Work, old"

>From the harbour.

From zoe@a.test Mon Mar 23 10:00:00 2020
From: zoe@a.test
Received: by a.test; 23 Mar 2020 10:00 GMT
Subject: Re: other
References: <1.$ID>
Status: RO
X-Mozilla-Status: 0005
Content-Type: text/plain; charset=shift_jis
Content-Transfer-Encoding: quoted-printable

=97=E9
""",
    b"""From: pat@peer.test
Subject: $ID
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: text/html; charset=utf-8

<p>Hello <a href="https://a.test">there</a></p>
--b
Content-Type: application/pdf; name="a.pdf"
Content-Disposition: attachment; filename*=utf-8''%E5%A0%B1.pdf
Content-Transfer-Encoding: base64

JVBERg==
--b
Content-Type: message/rfc822

Subject: Forwarded

Inside
--b--
""",
    f"From: {PAT}\n{HEADER}: {_STAMP.write()}\n\nHello\n".encode(),
]
