#!/usr/bin/env bash
# Train with N processes on this machine, on GPUs or CPUs. See launch.sh for several machines.
set -euo pipefail
[ $# -ge 2 ] || { echo "usage: $0 CONFIG N [arguments of train.py]" >&2; exit 2; }
exec "$(dirname "$0")/launch.sh" "$2" train.py "$1" "${@:3}"
