# Sourced from the project's root. Makes .venv when it is missing or stale, and puts it on PATH.
# shellcheck shell=bash

python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
  { echo "Threadpost needs Python 3.11 or later as python3." >&2; exit 1; }

wanted=$( (pwd; cat requirements-dev.txt) | cksum)
if [ "$(cat .venv/stamp 2>/dev/null)" != "$wanted" ]; then
  echo "Setting up .venv, which takes a minute or two…" >&2
  python3 -m venv .venv
  .venv/bin/python -m pip install --quiet --requirement requirements-dev.txt
  .venv/bin/python -m pip install --quiet --no-deps --no-build-isolation --editable .
  echo "$wanted" > .venv/stamp
fi
export PATH="$PWD/.venv/bin:$PATH"
unset PYTHONDONTWRITEBYTECODE # the stories start hundreds of processes
