"""Waits for the stack, gives the cast their accounts, and says where everything is."""

from deploy.cast import DOMAINS, PASSWORD
from features.stack import Domain, StackError, connect
from features.stack.plain_http import plain_client
from features.stack.record import Record, stack_folder


def main(arguments: list[str]) -> int:
    stack, ports = connect(), Record.load(stack_folder()).ports
    stack.make_ready()
    print(f"\nSign in with the password {PASSWORD}\n")
    for cast in DOMAINS:
        addresses = [add_account(stack.domain(cast.name), person) for person in cast.people]
        url = cast.public_url(ports[cast.nickname])
        print(f"  {url:34}{'  '.join(addresses)}")
    print("\nAdmin APIs and their tokens\n")
    for cast in DOMAINS:
        url = f"http://localhost:{ports[f'{cast.nickname}-admin']}"
        print(f"  {cast.name:16}{url:24}{stack.domain(cast.name).admin_token}")
    print(f"\nOrdinary email lands in http://localhost:{ports['sink']}/messages")
    print(f"What Domains say to each other is in http://localhost:{ports['proxy']}/exchanges")
    print("./run.sh runs the stories, and ./down.sh stops everything.")
    return 0


def add_account(domain: Domain, person: str) -> str:
    address = f"{person.lower()}@{domain.name}"
    with plain_client(domain.admin_url) as admin:
        answer = admin.post(
            "/admin/accounts",
            json={"address": address, "name": person, "password": PASSWORD},
            headers={"Authorization": f"Bearer {domain.admin_token}"},
        )
    if answer.status_code not in (201, 409):
        raise StackError(f"{domain.name} would not add {address}: {answer.text}")
    return address
