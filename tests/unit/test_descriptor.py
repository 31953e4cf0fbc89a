import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from threadpost.core.addresses import normal_address, typed_address
from threadpost.core.errors import Problem
from threadpost.core.paging import read_cursor
from threadpost.peers.client import Reply, Unreachable
from threadpost.peers.directory import read_descriptor

KEY = "ed25519:" + "A" * 43 + "="
VALID = {"domain": "b.test", "public_key": KEY, "versions": ["0.2"]}


def read(status=200, **changes):
    return read_descriptor("b.test", Reply(status, {}, json.dumps(VALID | changes).encode()))


def test_absent_fields_have_the_protocols_defaults_and_unknown_ones_are_ignored():
    descriptor = read(colour="blue", chat=None, previous_public_keys=None)
    assert (descriptor.max_envelope_bytes, descriptor.offers("chat")) == (10 << 20, False)


@pytest.mark.parametrize(
    "changes",
    [
        {"domain": "mail.b.test"},
        {"public_key": KEY[:-1]},
        {"public_key": KEY.removeprefix("ed25519:")},
        {"previous_public_keys": [KEY] * 5},
        {"versions": []},
        {"registrar": "yes"},
        {"max_envelope_bytes": 0},
        {"status": 301},
        {"status": 404},
    ],
)
def test_these_mean_that_no_domain_lives_there(changes):
    with pytest.raises(Unreachable) as failure:
        read(**changes)
    assert failure.value.absent


@pytest.mark.parametrize("status", [408, 425, 429, 500, 503])
def test_these_are_worth_a_retry(status):
    with pytest.raises(Unreachable) as failure:
        read(status)
    assert not failure.value.absent


any_text = st.text(st.characters(), max_size=12)


@given(st.builds("{}@{}.test".format, any_text, any_text) | any_text)
def test_an_address_is_refused_or_has_one_normal_form(typed):
    try:
        address = typed_address(typed)
    except ValueError:
        return
    assert normal_address(address) == address


@given(any_text)
def test_any_text_is_a_cursor_or_a_clear_error(text):
    with pytest.raises(Problem, match="cursor"):
        read_cursor(text, int, str, str)
