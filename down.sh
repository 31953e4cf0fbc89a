#!/usr/bin/env bash
# Stops the stack. With --reset, deletes its data too. See --help.
set -euo pipefail
cd "$(dirname "$0")"
. scripts/venv.sh
exec python -m features.runner down "$@"
