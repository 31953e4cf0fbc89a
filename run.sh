#!/usr/bin/env bash
# Runs the stories on the stack that is up, or on one of its own. See --help.
set -euo pipefail
cd "$(dirname "$0")"
. scripts/venv.sh
exec python -m features.runner run "$@"
