# snakemake --profile workflow/profiles/generic; see docs/hpc.md.
# The commands are Grid Engine's. A submit command must print the job's id.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  qsub -terse -cwd -V -j y -o /dev/null -N {rule}
  -l h_rss={resources.mem_mb}M -l h_rt=0:{resources.runtime}:0
cluster-generic-status-cmd: status.sh # so that a job that is killed fails
cluster-generic-cancel-cmd: qdel
jobs: 100
retries: 2 # each retry doubles the job's memory and time
latency-wait: 60
rerun-incomplete: true
