#!/usr/bin/env bash
# Submits job.sh to Slurm as an array, and a merge that waits for it: slurm.sh SHARES INPUT OUTPUT
# It has not been run on a Slurm cluster.
set -euo pipefail
if (($# != 3)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: slurm.sh SHARES INPUT OUTPUT" >&2
    exit 2
fi

JOB=$(realpath -- "$(dirname -- "$0")/job.sh")
SHARES=$1
INPUT=$(realpath -- "$2")
OUTPUT=$(realpath --no-symlinks -- "$3")
# Beside the output, where every node can write.
PARTIALS=$(mktemp -d -- "$OUTPUT.partials.XXXXXX")
export JOB SHARES INPUT OUTPUT PARTIALS

array=$(
    sbatch --parsable --export=ALL --job-name=genpipe-share --array="1-$SHARES" <<'END'
#!/bin/sh
exec "$JOB" share "$SLURM_ARRAY_TASK_ID/$SHARES" "$INPUT" >"$PARTIALS/$SLURM_ARRAY_TASK_ID"
END
)

# If a share fails, the merge is cancelled. It counts, since a glob would put 10 before 2.
sbatch --export=ALL --job-name=genpipe-merge --dependency="afterok:${array%%;*}" \
    --kill-on-invalid-dep=yes <<'END'
#!/bin/sh
set -eu
for share in $(seq "$SHARES"); do
    cat "$PARTIALS/$share"
done >"$PARTIALS/all"
"$JOB" merge "$OUTPUT" <"$PARTIALS/all"
rm -r "$PARTIALS"
END
