import json
from base64 import b64encode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from threadpost.core.errors import Problem
from threadpost.protocol.file_data import decode_data
from threadpost.protocol.wire import read_json

LONG = "A" * 2000

fragments = st.sampled_from([LONG, '"', "\\", "data", '"data":"', "NaN", "é"])
texts = st.lists(fragments, max_size=3).map("".join)
keys = st.sampled_from(["data", '"data', "\\", "body"])
documents = st.recursive(
    texts, lambda one: st.lists(one, max_size=3) | st.dictionaries(keys, one), max_leaves=6
)


def as_text(view):
    return bytes(view).decode()


@given(documents, st.sampled_from([None, 1]), st.booleans())
def test_cutting_out_data_changes_no_document(document, indent, ascii_only):
    body = json.dumps(document, indent=indent, ensure_ascii=ascii_only).encode()

    assert json.dumps(read_json(body), default=as_text) == json.dumps(document)


def test_long_data_is_not_copied():
    body = json.dumps({"data": LONG}).encode()

    assert read_json(body)["data"].obj is body


@pytest.mark.parametrize(
    "shape",
    [
        b'[NaN,{"data":"%s"}]',
        b'{"data":"%s',
        b'{"x"data":"%s"}',
        b'{"data":"%s\n"}',
        b'{"data":"%s\xff"}',
    ],
)
def test_what_is_not_json_stays_so(shape):
    with pytest.raises(Problem, match="not JSON"):
        read_json(shape % LONG.encode())


def test_padding_is_refused_wherever_a_step_ends():
    padded = b64encode(bytes(48 * 1024 - 1))

    assert b"".join(decode_data(memoryview(padded))) == bytes(48 * 1024 - 1)
    with pytest.raises(ValueError, match="padding"):
        list(decode_data(memoryview(padded + b"AAAA")))
