"""Ways in which the test peer departs from a plain, right request.

A story names them after "with", joined by " and ". A pattern's groups go to its function.
"""

import gzip
import re
import uuid
from datetime import timedelta

from nacl.signing import SigningKey

from deploy.test_peer import envelope
from deploy.test_peer.request import Request

from .phrases import in_bytes, in_seconds

TWISTS = {}


def apply_twists(context, request: Request, twists: str) -> None:
    for text in filter(None, twists.split(" and ")):
        found = [(m, f) for pattern, f in TWISTS.items() if (m := re.fullmatch(pattern, text))]
        assert len(found) == 1, f'"{text}" should match one of: {", ".join(TWISTS)}'
        [(match, change)] = found
        change(context, request, *match.groups())


def twist(pattern: str):
    return lambda change: TWISTS.setdefault(pattern, change)


def _shifted(time, duration: str, direction: str):
    return time + timedelta(seconds=in_seconds(duration) * (1 if direction == "ahead" else -1))


@twist(r"the header (\S+): (.+)")
def header(_, request, name, value):
    request.headers[name.lower()] = value


@twist(r"no (\S+) header")
def no_header(_, request, name):
    request.headers[name.lower()] = None


@twist(r"a Date (\d+ \w+) (ahead|behind)")
def skewed_date(_, request, duration, direction):
    request.date = _shifted(request.date, duration, direction)


@twist(r"version (\S+)")
def version(_, request, number):
    request.envelope["version"] = number


@twist("a compressed body")
def compressed(_, request):
    request.headers["content-encoding"] = "gzip"
    request.before_signing = gzip.compress


@twist("a chunked body")
def chunked(_, request):
    request.chunked = True


@twist("a body that is not JSON")
def cut_short(_, request):
    request.before_signing = lambda body: body[:-1]


@twist(r"(\d+ \w+) of padding")
def padded(_, request, size):
    request.before_signing = lambda body: body + b" " * in_bytes(size)


@twist("a body changed after signing")
def tampered(_, request):
    request.after_signing = lambda body: body.replace(b'"body": "', b'"body": "Changed. ')


@twist("a key that nobody published")
def unknown_key(_, request):
    request.key = SigningKey.generate()


@twist(r"the key of (\S+)")
def key_of(context, request, domain):
    request.key = context.peer.key_of(domain)


@twist("the copied key")
def copied_key(context, request):
    request.key = context.peer.copied_key


@twist(r"(\S+) as the signer")
def signer(context, request, domain):
    request.sender = context.cast.domain(domain)
    request.key = context.peer.key_of(domain)


@twist(r"([\w.]+) set to (.+)")
def field(context, request, path, text):
    """The value is a name of the cast, one of the special ones below, or the text itself."""
    special = {
        "an empty list": [],
        "a lone surrogate": "\ud800",
        "a text with U+0000": "Nul\x00.",
        "999 bytes": "x" * 999,
        "an upper-case UUID": str(uuid.uuid4()).upper(),
        "a version 4 UUID": str(uuid.uuid4()),
    }
    addresses = {name: person.address for name, person in context.cast.people.items()}
    *parents, last = path.split(".")
    target = request.envelope
    for parent in parents:
        target = target[parent]
    target[last] = (special | addresses).get(text, text)


@twist(r"a message dated (\d+ \w+) (ahead|behind)")
def skewed_message(_, request, duration, direction):
    sent_at = _shifted(request.date, duration, direction)
    request.envelope["message"]["sent_at"] = envelope.timestamp(sent_at)


@twist(r'the message id of "(.+)"')
def reused_message_id(context, request, body):
    heard = [each["message"] for each in context.peer.envelopes()]
    ids = {message["body"]: message["federation_id"] for message in heard}
    request.envelope["message"]["federation_id"] = (context.peer.message_ids | ids)[body]


@twist("addresses in capitals")
def capitals(_, request):
    thread, message = request.envelope["thread"], request.envelope["message"]
    message["sender_email"] = message["sender_email"].upper()
    thread["members"] = [address.upper() for address in thread["members"]]
    request.envelope["recipients"] = [each.upper() for each in request.envelope["recipients"]]


@twist(r"(\S+) among the recipients")
def extra_recipient(context, request, who):
    request.envelope["recipients"].append(context.cast.address(who))


@twist(r"(\S+) marked as (left|refused)")
def marked(context, request, who, state):
    address, thread = context.cast.address(who), request.envelope["thread"]
    thread["members"] = [member for member in thread["members"] if member != address]
    thread[state] = [address]


@twist(r'the file "(.+)" \((.+)\)')
def attached(context, request, name, size):
    content = context.files.make(name, in_bytes(size))
    request.envelope["attachments"].append(envelope.attachment(name, content))


@twist("other bytes in the file")
def swapped_content(_, request):
    file = request.envelope["attachments"][-1]
    file["data"] = envelope.attachment("", bytes(file["file_size"]))["data"]


@twist("a wrong file size")
def wrong_size(_, request):
    request.envelope["attachments"][-1]["file_size"] += 1
