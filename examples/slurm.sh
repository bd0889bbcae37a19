#!/bin/sh
# Runs one boundcheck command as a Slurm job array, and merges its parts once every shard has succeeded.
#
#     slurm.sh FOLDER SHARDS verify mine.yaml --runs 1e7
#
# The result goes to FOLDER/result, and the parts and logs to a folder inside FOLDER, which all nodes must see. Run it
# again after a failure: only the shards that have no part are submitted. Set the partition, the time limit and so on
# with Slurm's SBATCH_* variables, the cores of a shard with CPUS, and flags for the merge with MERGE_FLAGS.
set -eu
[ $# -ge 3 ] || { echo "usage: $0 FOLDER SHARDS verify|refute ARGUMENTS.." >&2; exit 2; }
FOLDER=$1 SHARDS=$2
shift 2

# All that makes a job what it is: the program, the number of shards, the arguments, and the files that they name.
describe_job() {
    cksum <"$(command -v boundcheck)"
    printf '%s\n' "$SHARDS" "$@"
    for word; do
        case $word in --*=*) word=${word#*=} ;; -*) continue ;; esac
        if [ -f "$word" ]; then
            cksum "$word"
        elif [ -d "$word" ]; then
            find -L "$word" -type f \( -name '*.yaml' -o -name '*.yml' \) -exec cksum {} + | sort
        fi
    done
}
command -v boundcheck >/dev/null || { echo "$0: boundcheck is not on the PATH" >&2; exit 2; }
# Each job has a folder of its own, so the parts of an earlier one are never merged into it.
PARTS=$FOLDER/job-$(describe_job "$@" | cksum | cut -d' ' -f1)
mkdir -p "$PARTS"
if [ -e "$FOLDER/result" ]; then mv "$FOLDER/result" "$FOLDER/result.old"; fi

# Some sites pass no environment to jobs unless it is asked for, and these need PATH and the variables here.
export PARTS SHARDS
missing=$(for index in $(seq "$SHARDS"); do [ -e "$PARTS/$index.part" ] || echo "$index"; done | paste -sd, -)
dependency=
if [ -n "$missing" ]; then
    array=$(sbatch --parsable --export=ALL --job-name=boundcheck --array="$missing" --cpus-per-task="${CPUS:-1}" \
        --output="$PARTS/%a.log" /dev/stdin "$@" <<'SHARD'
#!/bin/sh
exec boundcheck --threads "$SLURM_CPUS_PER_TASK" "$@" \
    --shard "$SLURM_ARRAY_TASK_ID/$SHARDS" --out "$PARTS/$SLURM_ARRAY_TASK_ID.part"
SHARD
    )
    dependency=afterok:${array%%;*}
fi

# The merge job ends with the exit code of the verdict.
sbatch --export=ALL --job-name=boundcheck-merge ${dependency:+"--dependency=$dependency"} --kill-on-invalid-dep=yes \
    --cpus-per-task="${CPUS:-1}" --output="$FOLDER/result" --error="$FOLDER/merge.log" <<'MERGE'
#!/bin/sh
exec boundcheck --threads "$SLURM_CPUS_PER_TASK" merge "$PARTS"/*.part ${MERGE_FLAGS:-}
MERGE
