#!/usr/bin/env bash
# Test with N processes on this machine, on GPUs or CPUs. See launch.sh for several machines.
set -euo pipefail
[ $# -ge 3 ] || { echo "usage: $0 CONFIG CHECKPOINT N [arguments of test.py]" >&2; exit 2; }
exec "$(dirname "$0")/launch.sh" "$3" test.py "$1" "$2" "${@:4}"
