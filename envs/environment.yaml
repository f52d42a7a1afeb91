name: splitweight
channels:
  - conda-forge
dependencies:
  - python=3.11
  - click
  - filelock
  - jinja2
  - jsonschema
  - lazy-loader
  - matplotlib-base
  - msprime=1.4
  - numba>=0.62,<0.69
  - numpy>=2.0
  - pandas>=2.2
  - platformdirs
  - psutil
  - pyyaml
  - scikit-learn>=1.6
  - scipy>=1.17
  - seaborn-base
  - tqdm
  - pip
  - pip:
      - dendropy>=5
      - snakemake[reports]>=9.27,<10
      - xopen>=2
