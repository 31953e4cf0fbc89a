#!/usr/bin/env bash
# Starts five Domains, and prints their URLs and sign-ins. See --help.
set -euo pipefail
cd "$(dirname "$0")"
. scripts/venv.sh
exec python -m features.runner up "$@"
