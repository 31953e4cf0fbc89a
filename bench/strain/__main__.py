"""python -m bench.strain [names] [--database postgres] [--scale 0.1]"""

import argparse
import json
from pathlib import Path

import common

from bench.strain import files, members, peers, queues, streams, texts
from bench.strain.rig import Rig

WORKLOADS = {
    "large-files": files.large_files,
    "many-files": files.many_files,
    "html": texts.html_bodies,
    "members": members.large_thread,
    "streams": streams.open_streams,
    "backlog": queues.backlog,
    "separate-worker": queues.separate_worker,
    "dead-peers": peers.half_dead,
    "no-batches": peers.without_batches,
}


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(WORKLOADS)}; all by default")
    parser.add_argument("--database", choices=["sqlite", "postgres"], default="sqlite")
    parser.add_argument("--scale", type=float, default=1, help="the share of the full job")
    parser.add_argument("--scratch", type=Path, help="folder to work in and keep")
    args = parser.parse_args()
    if unknown := set(args.names) - set(WORKLOADS):
        parser.error(f"there is no workload {unknown.pop()}")
    for name in args.names or WORKLOADS:
        with common.workspace(args.scratch) as (_, data, stack):
            figures = WORKLOADS[name](Rig(data, stack, args.database, args.scale))
        print(name, json.dumps(common.rounded(figures)), flush=True)


if __name__ == "__main__":
    main()
