#!/usr/bin/env bash
# Run a study through a real one-node Slurm, on loopback only, by both cluster profiles.
# Needs root, and Debian's slurmctld, slurmd, slurm-client and munge.
source "$(dirname "$0")/common.sh"

for program in munged slurmctld slurmd sbatch ss; do
    command -v "$program" >/dev/null || fail "$program is missing: apt-get install slurm-wlm munge iproute2"
done
STATE=$SCRATCH/daemons
mkdir -p "$STATE"/{controller,node}
stop() {
    for file in "$STATE"/*.pid; do kill "$(cat "$file")" || true; done
    sleep 2
    rm -rf "$SCRATCH"
}
trap stop EXIT

export SLURM_CONF=$STATE/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=splitweight
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$STATE/munge.socket
StateSaveLocation=$STATE/controller
SlurmdSpoolDir=$STATE/node
SlurmctldPidFile=$STATE/slurmctld.pid
SlurmdPidFile=$STATE/slurmd.pid
SlurmctldLogFile=$STATE/slurmctld.log
SlurmdLogFile=$STATE/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
MinJobAge=600
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=4000
PartitionName=all Nodes=localhost Default=YES State=UP
CONF
# The plugin clears SLURM_* variables, so each client gets the config from a wrapper.
mkdir "$STATE/bin"
for client in sacct sacctmgr sbatch scancel scontrol sinfo squeue srun; do
    printf '#!/bin/sh\nSLURM_CONF=%q exec %q "$@"\n' "$SLURM_CONF" "$(command -v $client)" >"$STATE/bin/$client"
    chmod +x "$STATE/bin/$client"
done
PATH=$STATE/bin:$PATH
(umask 077 && head -c 1024 /dev/urandom >"$STATE/munge.key")
munged --force --key-file "$STATE/munge.key" --socket "$STATE/munge.socket" \
    --pid-file "$STATE/munged.pid" --log-file "$STATE/munged.log" --seed-file "$STATE/munged.seed"
slurmctld
slurmd -N localhost
for _ in $(seq 30); do [ "$(sinfo -h -o %t)" = idle ] && break || sleep 1; done
[ "$(sinfo -h -o %t)" = idle ] || fail "the node did not come up: $(tail -n 5 "$STATE"/slurm*.log)"
listening=$(ss -Hltn '( sport = :16817 or sport = :16818 )' | awk '{print $4}' | sort | xargs)
[ "$listening" = "127.0.0.1:16817 127.0.0.1:16818" ] || fail "Slurm listens on $listening"

# The jobs start with no compiled code, and share the one cache.
new_study slurm
NUMBA_CACHE_DIR=$SCRATCH/cache study slurm --profile slurm --slurm-status-command squeue \
    --slurm-init-seconds-before-status-checks 3 --seconds-between-status-checks 2 ||
    fail "the run through Slurm"
same_summary slurm
echo "ok: Slurm completed $(squeue -h -t COMPLETED | wc -l) jobs"

# One job is cancelled as it runs. The workflow must notice, and submit it again.
new_study generic
timeout 600 splitweight study "$SCRATCH/generic" --profile generic --cluster-generic-cancel-cmd scancel \
    --seconds-between-status-checks 2 >"$SCRATCH/log" 2>&1 \
    --cluster-generic-submit-cmd 'sbatch --parsable -J {rule} -o /dev/null --mem {resources.mem_mb} --time {resources.runtime}' &
run=$!
until job=$(squeue -h -t RUNNING -n score -o %i | head -n 1) && [ -n "$job" ]; do
    kill -0 $run || fail "the run through the generic profile ended early"
    sleep 0.1
done
scancel "$job"
wait $run || fail "the run through the generic profile"
[ "$(squeue -h -t all -j "$job" -o %T)" = CANCELLED ] || fail "job $job was not cancelled"
echo "ok: job $job was cancelled, and the run went on"
same_summary generic
