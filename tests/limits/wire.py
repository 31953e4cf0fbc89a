"""HTTP by hand, for requests that no client library would send."""

import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPResponse


def connect(domain):
    plain = socket.create_connection(("127.0.0.1", domain.port), timeout=60)
    return domain.network.tls.wrap_socket(plain, server_hostname="127.0.0.1")


def head(path, headers):
    fields = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"POST /api/v1{path} HTTP/1.1\r\nHost: x\r\n{fields}\r\n".encode()


def answer(connection):
    """Its status and its code."""
    response = HTTPResponse(connection)
    response.begin()
    document = json.loads(response.read())
    return response.status, document.get("code") or document.get("error")


def is_cut_off(connection, piece, times, pause=0):
    """Whether the server hangs up before `piece` has been sent that many times."""

    def send():
        for _ in range(times):
            connection.sendall(piece)
            time.sleep(pause)

    try:
        # Newer OpenSSLs keep a thread's failed write, and report it at its next read on any socket.
        with ThreadPoolExecutor(1) as pool:
            pool.submit(send).result()
    except TimeoutError:
        raise
    except OSError:
        return True
    return False
