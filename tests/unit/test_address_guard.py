import asyncio

import pytest

from threadpost.peers.guard import NoSuchHost, find_targets, is_public

# Nothing here connects or asks DNS.
PUBLIC = ["93.184.215.14", "2606:2800:21f:cb07::1", "::ffff:93.184.215.14", "64:ff9b::5db8:d70e"]
PRIVATE = [
    *["127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1"],
    *["224.0.0.1", "255.255.255.255", "::1", "::", "fe80::1", "fc00::1", "ff02::1", "fec0::1"],
    *["::ffff:127.0.0.1", "::127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::", "2001::1"],
]


def targets(*answers, routes=None):
    asked = []

    async def resolve(host):
        asked.append(host)
        return list(answers)

    return asyncio.run(find_targets("webmail.b.test", routes or {}, resolve)), asked


@pytest.mark.parametrize("address", PRIVATE)
def test_a_private_address_is_never_a_target(address):
    with pytest.raises(NoSuchHost):
        targets(address)


def test_public_addresses_are():
    assert all(map(is_public, PUBLIC))


def test_the_addresses_that_were_checked_are_the_ones_to_connect_to():
    assert targets("10.0.0.1", PUBLIC[0]) == ([(PUBLIC[0], 443)], ["webmail.b.test"])


def test_an_operators_route_is_followed_without_looking_up_the_peer():
    assert targets("::1", routes={"*": "[::1]:8443"}) == ([("::1", 8443)], ["::1"])
