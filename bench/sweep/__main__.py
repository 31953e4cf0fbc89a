"""Time every route and command on 1,000,000 messages and on 100,000. Fails if a target is missed.

python -m bench.sweep routes [--postgres] [--only search]
python -m bench.sweep commands [--postgres] [--slow-too]

The first run builds the data sets, in about seven minutes for each database. They are kept, so
delete their folder when the schema changes.
"""

import argparse
import sys
from pathlib import Path

from .commands import sweep_commands
from .routes import sweep_routes
from .sets import Shelf

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("what", choices=["build", "routes", "commands"])
parser.add_argument("--postgres", action="store_true", help="in place of SQLite")
parser.add_argument("--folder", type=Path, default=Path("/var/tmp/threadpost-sweep"))
parser.add_argument("--messages", type=int, default=1_000_000, help="in the large set")
parser.add_argument("--only", default="", help="the routes that match this regular expression")
parser.add_argument("--rounds", type=int, default=150, help="each calls a route twice on each set")
parser.add_argument("--slow-too", action="store_true", help="also backup, import and the like")
options = parser.parse_args()

with Shelf(options.folder.absolute(), options.postgres) as shelf:
    sets = {count: shelf.get(count) for count in (options.messages // 10, options.messages)}
    missed = []
    if options.what == "routes":
        missed = sweep_routes(sets, options.only, options.rounds)
    elif options.what == "commands":
        missed = sweep_commands(shelf, sets, slow_too=options.slow_too)
sys.exit("\n".join(["", "Missed:", *missed]) if missed else 0)
