#!/usr/bin/env bash
# Kill a run in each stage, and make writes fail part-way. Each must resume to the same results.
source "$(dirname "$0")/common.sh"

resume() {
    study "$1" --unlock || fail "$1: unlocking"
    study "$1" || fail "$1: resuming"
    same_summary "$1"
    # The overview shows how long the methods took.
    diff -r -x "overview.*" "$SCRATCH"/{local,"$1"}/results/figures || fail "$1: the figures differ"
    [ -z "$(find "$SCRATCH/$1/results" -name '.partial.*')" ] || fail "$1: a partial file is left"
}

for stage in species_trees nni gene_trees embed score summary heatmaps; do
    name=killed-in-$stage
    new_study "$name"
    setsid splitweight study "$SCRATCH/$name" >"$SCRATCH/log" 2>&1 &
    run=$!
    # A job opens its log as its work begins.
    until [ -n "$(find "$SCRATCH/$name" -path "*/logs/$stage*" -type f -print -quit 2>/dev/null)" ]; do
        kill -0 "$run" || fail "$name: the run ended first"
        sleep 0.01
    done
    pkill -KILL --session "$run"
    wait "$run" 2>/dev/null && fail "$name: the run was not killed"
    resume "$name"
done

# In KiB: gene trees do not fit in the first limit, and the figures not in the second.
new_study full-at-gene-trees
(ulimit -f 500 && study full-at-gene-trees) && fail "gene trees fitted the limit"
grep -q "File too large" "$SCRATCH/log" || fail "no message about the limit"
resume full-at-gene-trees

new_study full-at-figures
study full-at-figures --until summary || fail "running up to the summary"
(ulimit -f 100 && study full-at-figures) && fail "the figures fitted the limit"
[ -z "$(ls -A "$SCRATCH/full-at-figures/results/figures" 2>/dev/null)" ] || fail "half a figure is left"
resume full-at-figures
