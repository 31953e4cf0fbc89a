"""Workloads that strain one part of a Domain each, on real processes over TLS on loopback.

Each checks that everything arrived, and gives its figures. `--scale` shrinks the job, to show how
time and memory grow with it.
"""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "peers"))  # its scripts import each other by name
