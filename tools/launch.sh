#!/usr/bin/env bash
# launch.sh N SCRIPT [arguments]: run a script of this folder under torchrun.
# For several machines, set NNODES, NODE_RANK, MASTER_ADDR and PORT on each.
set -euo pipefail
tools=$(dirname "$0")
python=${PYTHON:-python3}
if [ -z "${PYTHON:-}${VIRTUAL_ENV:-}" ] && [ -x "$tools/../.venv/bin/python" ]; then
    python=$tools/../.venv/bin/python
fi
exec "$python" -m torch.distributed.run --nproc-per-node "$1" \
    --nnodes "${NNODES:-1}" --node-rank "${NODE_RANK:-0}" \
    --master-addr "${MASTER_ADDR:-127.0.0.1}" --master-port "${PORT:-29500}" \
    "$tools/$2" --launcher pytorch "${@:3}"
