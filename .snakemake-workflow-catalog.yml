usage:
  mandatory-flags:
    desc: >-
      Install the splitweight package beside Snakemake first, from the same release as the workflow:
      `pip install .` in a clone.
  software-stack-deployment:
    conda: true
    report: true
