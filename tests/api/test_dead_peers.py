import socket


def test_peers_that_never_show_a_descriptor_shut_out_no_newcomer(network, a, alice, peer):
    with socket.create_server(("127.0.0.1", 0), backlog=128) as silent:
        network.routes["*"] = f"127.0.0.1:{silent.getsockname()[1]}"
        alice.write(*(f"pat@dead{number}.test" for number in range(70)))
        held = [silent.accept()[0] for _ in range(70)]

        assert peer.post(a, peer.envelope(alice)).status_code == 202
        for connection in held:
            connection.close()
