#!/usr/bin/env bash
# Runs job.sh under GNU parallel: parallel.sh SHARES INPUT OUTPUT [OPTION_OF_PARALLEL...]
set -euo pipefail
if (($# < 3)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: parallel.sh SHARES INPUT OUTPUT [OPTION_OF_PARALLEL...]" >&2
    exit 2
fi

# Names travel in the environment: in its command, parallel would expand a {} or run a {= =}.
JOB=$(realpath -- "$(dirname -- "$0")/job.sh")
SHARES=$1
INPUT=$(realpath -- "$2")
export JOB SHARES INPUT
output=$(realpath --no-symlinks -- "$3")
shift 3

# A file and not a pipe, so that nothing is merged unless every share has succeeded.
partials=$(mktemp)
trap 'rm -f "$partials"' EXIT

# shellcheck disable=SC2016 # the shell of each share expands them
seq "$SHARES" | parallel --keep-order --halt now,fail=1 --env JOB --env SHARES --env INPUT "$@" \
    '"$JOB" share {}/"$SHARES" "$INPUT"' >"$partials"
"$JOB" merge "$output" <"$partials"
