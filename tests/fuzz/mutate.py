"""Damaging good input at random: as bytes, or value by value where it is JSON."""

import json
from contextlib import suppress

SPLINTERS = [
    *(bytes([byte]) for byte in b"\0\r\n\t \"'\\()<>[]{},;:=-*@.%?\x7f\x80\xff"),
    *(text.encode() for text in "İßﬃ鈴²٣＠。\u0301\u200b\u202e\u2028\ufeff\x85😀"),
    *(b"\\ud800", b"\\u0000", b"\xed\xa0\x80", b"=?utf-7?q?+2AA-?=", b"xn--", b"9" * 30, b"\n\n"),
    *(b" (a OR b ", b" -(a ", b"<b>", b"Re: "),
]
VALUES = [
    *(None, True, 0, -1, 2**31, 2**63 - 1, 1 - 2**63, 2**63, -(2**64), 10**30, 1.5, float("nan")),
    *("", " ", "\0", "\ud800", "x" * 300, [], [None], [[]], {}, {"\ud800": 1}),
    *("0001-01-01T00:00:00Z", "1900-01-01T00:00:00Z", "2999-12-31T23:59:60Z"),
    *("9999-12-31T23:59:59Z", "mailer-daemon@peer.test", "alice@a.test", "pat@peer.test"),
]


def mutate(chance, data):
    for _ in range(chance.choice([1, 1, 2, 4])):
        data = (chance.random() < 0.8 and _change_a_value(chance, data)) or _splice(chance, data)
    return data


def _splice(chance, data):
    start = chance.randint(0, len(data))
    end = start + chance.choice([0, 0, 1, 1, 4, 30])
    elsewhere = data[chance.randint(0, len(data)) :][: chance.randint(1, 40)]
    piece = chance.choice([b"", elsewhere, chance.randbytes(1), *chance.sample(SPLINTERS, 3)])
    return data[:start] + piece * chance.choice([1, 1, 1, 2, 500]) + data[end:]


def _change_a_value(chance, data):
    """None unless it is JSON."""
    with suppress(ValueError, RecursionError):
        root = [json.loads(data)]
        places = list(_places(root))
        (parent, key), (donor, its_key) = chance.choice(places), chance.choice(places)
        spliced = _splice(chance, str(parent[key]).encode(errors="replace"))
        anything = [chance.choice(VALUES), donor[its_key], spliced.decode(errors="surrogateescape")]
        # One of the same type gets past the first check.
        alike = [one for one in [*VALUES, *anything * 5] if type(one) is type(parent[key])]
        parent[key] = chance.choice(chance.choice([anything, alike or anything]))
        return json.dumps(root[0]).encode()


def _places(parent):
    for key in parent if isinstance(parent, dict) else range(len(parent)):
        yield parent, key
        if isinstance(parent[key], dict | list):
            yield from _places(parent[key])
