# snakemake --profile workflow/profiles/slurm; see docs/hpc.md.
executor: slurm
jobs: 100
retries: 2 # each retry doubles the job's memory and time
latency-wait: 60
rerun-incomplete: true
# default-resources:
#   slurm_account: ...
#   slurm_partition: ...
