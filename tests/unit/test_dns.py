"""Nothing here asks DNS."""

import asyncio
import socket
import threading

from threadpost.peers.guard import look_up_in_dns


def test_names_whose_servers_never_answer_delay_no_other(monkeypatch):
    over = threading.Event()

    def getaddrinfo(host, *_, **__):
        if host.startswith("dead"):
            over.wait()
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", ("192.0.2.1", 0))]

    async def look_up_all():
        dead = [asyncio.create_task(look_up_in_dns(f"dead{n}.test")) for n in range(64)]
        await asyncio.sleep(0)
        try:
            return await asyncio.wait_for(look_up_in_dns("live.test"), 10)
        finally:
            over.set()
            await asyncio.gather(*dead)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    assert asyncio.run(look_up_all()) == ["192.0.2.1"]
