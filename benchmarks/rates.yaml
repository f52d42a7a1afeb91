# Accuracy as loci differ more in rate: splitweight study DIR --configfile benchmarks/rates.yaml
replicates: 100
sample_sizes: [100]
run: [sigma0, sigma3, sigma5, sigma7]
experiments:
  sigma0: &eight_taxa
    species_trees: {birth_death: {taxa: 8, trees: 6}}
    edge_weights: {uniform: [0.5, 2]}
  sigma3: {<<: *eight_taxa, noise: {rate_sigma: 0.3}}
  sigma5: {<<: *eight_taxa, noise: {rate_sigma: 0.5}}
  sigma7: {<<: *eight_taxa, noise: {rate_sigma: 0.7}}
