#!/bin/sh
# Prints running, success or failed for a job of Slurm, LSF, Grid Engine or PBS.
#
# A job that the scheduler has forgotten counts as a success. Snakemake then looks for its outputs,
# which appear only when whole, and fails the job if they are missing. A scheduler that does not
# answer is asked again later.
id=$(printf '%s\n' "$1" | sed -E 's/^[^0-9]*([0-9][^ ;>]*).*/\1/')
has() { command -v "$1" >/dev/null 2>&1; }

if has squeue; then
    state=$(squeue --noheader --states all --format %T --job "$id" 2>&1)
    case $state in
    COMPLETED | "" | *"Invalid job id"*) echo success ;;
    BOOT_FAIL | CANCELLED | DEADLINE | FAILED | NODE_FAIL | OUT_OF_MEMORY | PREEMPTED | TIMEOUT) echo failed ;;
    *) echo running ;;
    esac
elif has bjobs; then
    case $(bjobs -noheader -o stat "$id" 2>&1) in
    DONE* | *"not found"*) echo success ;;
    EXIT*) echo failed ;;
    *) echo running ;;
    esac
elif has qstat; then
    if has qconf; then state=$(qstat -j "$id" 2>&1); else state=$(qstat -f "$id" 2>&1); fi
    case $state in
    *"do not exist"* | *"Unknown Job"* | *"has finished"* | *"job_state = "[CF]*) echo success ;;
    *"error reason"*) echo failed ;;
    *) echo running ;;
    esac
else
    echo "Error: no squeue, bjobs or qstat here; give --cluster-generic-status-cmd" >&2
    exit 1
fi
