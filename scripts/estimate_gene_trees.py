from splitweight.study.jobs import job
from splitweight.study.alignments import estimate_gene_trees

with job(snakemake.log[0], snakemake.params.settings) as settings:
    estimate_gene_trees(output=snakemake.output[0], **settings, threads=snakemake.threads)
