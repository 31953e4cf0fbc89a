#!/usr/bin/env bash
# Runs the linters, the tests and the stories. See --help.
set -euo pipefail
cd "$(dirname "$0")"
. scripts/venv.sh
exec python -m features.runner check "$@"
