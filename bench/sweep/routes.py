"""Timing every route. The two servers take turns, so that noise falls on both alike."""

import gc
import json
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from statistics import median
from urllib.request import urlopen

from threadpost.accounts.tables import sessions
from threadpost.core.api import API_PREFIX
from threadpost.core.tables import rate_windows

from . import cast, everyday, occasional
from .caller import Caller, Errand, Site, dice
from .peers import deliver
from .populate import MESSAGES_PER_ACCOUNT
from .sets import DataSet

MOST_MILLISECONDS = 25
MOST_GROWTH = 2
_SAME_COST = 1.25
_ORDINARY_PEOPLE = 25
_OCCASIONAL_ROUNDS = 2


def sweep_routes(sets: dict[int, DataSet], only: str, rounds: int) -> list[str]:
    """Prints the table, and returns what was missed. The smaller set comes first."""
    with ExitStack() as stack:
        tenth, large = sites = [stack.enter_context(_serving(*one)) for one in sets.items()]
        casts = list(map(_sign_in, sites))
        called = {errand: _warm_up(errand, casts) for errand in everyday.ERRANDS}
        daily = set().union(*called.values())
        called |= {errand: _warm_up(errand, casts) for errand in occasional.ERRANDS}
        timed = {" ".join(route.split()[:2]) for route in set().union(*called.values())}
        missed = [f"{route}: no errand calls it" for route in sorted(_documented(large) - timed)]
        gc.freeze()  # our own collections are not the server's time
        for errand, routes in called.items():
            if any(re.search(only, route) for route in routes):
                for _ in range(rounds if errand in everyday.ERRANDS else _OCCASIONAL_ROUNDS):
                    _run(errand, casts)
    return [*missed, *_report(tenth, large, daily, only)]


@contextmanager
def _serving(messages: int, data: DataSet) -> Iterator[Site]:
    with data.open() as db:
        with db.transaction() as tx:  # what earlier runs left
            deliver(tx)
            tx.execute(rate_windows.delete())
            tx.execute(sessions.delete())
        with data.running("serve", "--port=0") as started:
            site = Site(db, messages // MESSAGES_PER_ACCOUNT, started["url"], started["admin_url"])
            yield site
            site.hang_up()


def _sign_in(site: Site) -> list[Caller]:
    numbers = range(4, site.accounts, math.ceil(site.accounts / _ORDINARY_PEOPLE))
    return [Caller.sign_in(site, cast.address(number)) for number in (0, *numbers)]


def _run(errand: Errand, casts: Sequence[list[Caller]]) -> None:
    for big, *ordinary in casts:
        big.site.hang_up()  # or the server may, between two requests
        big.site.connect()
        for caller in dice.sample([big, dice.choice(ordinary)], 2):
            errand(caller)


def _warm_up(errand: Errand, casts: Sequence[list[Caller]]) -> set[str]:
    """An untimed round. Returns the routes that it called."""
    _run(errand, casts)
    routes = {route for big, *_ in casts for route, _ in big.site.times}
    for big, *_ in casts:
        big.site.times.clear()
    return routes


def _documented(site: Site) -> set[str]:
    routes = set()
    for url in (f"{site.url}/openapi.json", f"{site.admin_url}/openapi.json"):
        with urlopen(url) as answer:
            for path, methods in json.load(answer)["paths"].items():
                plain = re.sub(r"{\w+}", "{}", path.removeprefix(API_PREFIX))
                routes |= {f"{method.upper()} {plain}" for method in methods}
    return routes


def _report(tenth: Site, large: Site, daily: set[str], only: str) -> Iterator[str]:
    print(f"{'':44}{'a tenth':^21}{'large':^21}")
    print(f"{'ms; * is everyday':44}{'   p50    big    p99 ' * 2} ratio")
    shown = {route for route, _ in large.times if re.search(only, route)}
    for route in sorted(shown, key=lambda route: (route not in daily, route.split()[1:], route)):
        before, after = _figures(tenth, route), _figures(large, route)
        ratios = [new / old for old, new in zip(before[:2], after[:2], strict=True)]
        ratio = max((one for one in ratios if not math.isnan(one)), default=math.nan)
        columns = "".join(f"{figure:6.1f} " for figure in (*before, *after, ratio))
        print(f"{'*' if route in daily else ' '} {route:42}{columns.replace('nan', '  -')}")
        if route in daily and after[2] > MOST_MILLISECONDS:
            yield f"{route}: {after[2]:.1f} ms at the 99th percentile"
        if route in daily and ratio > MOST_GROWTH:
            yield f"{route}: {ratio:.1f} times its median on the tenth"
    for reply in ("POST /threads/{}/messages", "POST /chats/{}/messages"):
        ratio = _figures(large, f"{reply} long")[1] / _figures(large, reply)[1]
        if ratio > _SAME_COST:
            yield f"{reply}: {ratio:.1f} times as long on the long one"


def _figures(site: Site, route: str) -> tuple[float, float, float]:
    """The median of ordinary accounts, that of the big one, and the 99th percentile of both."""
    ordinary, big = (site.times.get((route, is_big), []) for is_big in (False, True))
    both = sorted(ordinary + big) or [math.nan]
    p99 = both[math.ceil(0.99 * len(both)) - 1]
    return median(ordinary or [math.nan]), median(big or [math.nan]), p99
