# Every key is explained in config/README.md.
seed: 1
replicates: 2 # the paper has 100: `make paper`
block_size: 20
sample_sizes: [50, 100, 500, 1000, 5000]
outdir: results
replace: false # true: delete the results that a run outdates, and allow fewer replicates
export: false # true: keep gene trees and true labels in <outdir>/export/

experiments:
  quartets_equal:
    title: 4 taxa, edges 1
    species_trees: {all_rooted: 4}
    edge_weights: {constant: 1.0}
  quartets_random:
    title: 4 taxa, edges 0.5 to 2
    species_trees: {all_rooted: 4}
    edge_weights: &random {uniform: [0.5, 2]}
  taxa8:
    title: 8 taxa
    species_trees: &eight {birth_death: {taxa: 8, trees: 15}}
    edge_weights: *random
  taxa16:
    title: 16 taxa
    species_trees: {birth_death: {taxa: 16, trees: 15}}
    edge_weights: *random
  nni8:
    title: 8 taxa, NNI
    species_trees: {birth_death: {taxa: 8, trees: 1}, nni: 5}
    edge_weights: *random
  nni16:
    title: 16 taxa, NNI
    species_trees: {birth_death: {taxa: 16, trees: 1}, nni: 5}
    edge_weights: *random
  weights_a:
    title: (((4,3),2),1), six schemes
    species_trees: {newick: ["(((4,3),2),1);"]}
    edge_weights: &schemes
      - {name: org, constant: 1.0}
      - {name: inc, constant: 1.5}
      - {name: inc.r, uniform: [1, 2]}
      - {name: dec, constant: 0.5}
      - {name: dec.r, uniform: [0, 1]}
      - {name: all.r, uniform: [0, 2]}
  weights_b:
    title: (((4,1),3),2), six schemes
    species_trees: {newick: ["(((4,1),3),2);"]}
    edge_weights: *schemes
  weights_c:
    title: ((4,2),(3,1)), six schemes
    species_trees: {newick: ["((4,2),(3,1));"]}
    edge_weights: *schemes
  imbalanced4:
    title: 4 taxa, unequal
    species_trees: &two_quartets {newick: ["(((4,3),2),1);", "(((4,1),3),2);"]}
    edge_weights: *random
    sample_sizes: &imbalanced [[100, 1000], [1000, 5000]]
  imbalanced8:
    title: 8 taxa, unequal
    species_trees: *eight
    pairs: [[12, 13]]
    edge_weights: *random
    sample_sizes: *imbalanced
  distances4:
    species_trees: *two_quartets
    edge_weights: *random
    sample_sizes: [1000]
    robinson_foulds: true
  distances8:
    species_trees: *eight
    pairs: [[1, 7]]
    edge_weights: *random
    sample_sizes: [1000]
    robinson_foulds: true
  # The main experiments again, on trees estimated from sequences.
  quartets_estimated:
    title: 4 taxa, estimated
    species_trees: {all_rooted: 4}
    <<: &estimated {edge_weights: *random, estimate: {sites: 500}, sample_sizes: [50, 500]}
  taxa8_estimated:
    title: 8 taxa, estimated
    species_trees: *eight
    <<: *estimated
  taxa16_estimated:
    title: 16 taxa, estimated
    species_trees: {birth_death: {taxa: 16, trees: 15}}
    <<: *estimated
  nni8_estimated:
    title: 8 taxa, NNI, estimated
    species_trees: {birth_death: {taxa: 8, trees: 1}, nni: 5}
    <<: *estimated
  nni16_estimated:
    title: 16 taxa, NNI, estimated
    species_trees: {birth_death: {taxa: 16, trees: 1}, nni: 5}
    <<: *estimated

# Numbered as in the paper. An experiment that none of these shows gets a figure of its own.
figures:
  figure03: {experiments: [quartets_equal, quartets_random], sizes: ends, count_above: 0.8}
  figure05: {experiments: [quartets_equal, quartets_random], sizes: middle, count_above: 0.8}
  figure06: {experiments: [taxa8], scale: log}
  figure07: {experiments: [taxa16], scale: log}
  figure08: {experiments: [nni8, nni16], sizes: ends}
  figure09: {experiments: [nni8, nni16], sizes: middle}
  figure10: {experiments: [weights_a], sizes: ends}
  figure11: {experiments: [weights_a, weights_b, weights_c], methods: [kmeans]}
  figure12: {experiments: [weights_a, weights_b, weights_c], methods: [gmm]}
  figure_estimated:
    experiments:
      [quartets_estimated, taxa8_estimated, taxa16_estimated, nni8_estimated, nni16_estimated]
    sizes: largest

# Table 1 and Figure 2.
example:
  tree: "(((1:2.06,2:2.06):0.39,3:2.46):1.79,4:4.25);"
  species_trees: ["(((4:2,3:2):2,2:2):2,1:2);", "(((4:2,1:2):2,3:2):2,2:2);"]
  sample_size: 500

# Figures 4 and 13.
baobab:
  estimate: false # true: run IQ-TREE on the alignments; false: use the shipped gene trees
  alignments: https://github.com/solislemuslab/snaq-tutorial/archive/8a5112e690b8270509a3c4b6b78a294243d64c0c.tar.gz
  starts: 200
  outliers: 5

# `splitweight cluster` on each entry.
datasets:
  baobab_recommended:
    trees: shipped:baobab_gene_trees.tsv
    outgroup: Smi165

# The experiments noisy_trees, missing_taxa and choice_of_k.
robustness:
  trees_per_cluster: 150

# The study of the moves. The first of each list is the base, and each list is varied by itself.
gene_flow:
  shares: [0.12, 0.03, 0.06, 0.25]
  loci: [1000, 100, 300]
  taxa: [16, 8, 30]

# The study of the permutation test.
partition:
  taxa: [4, 8, 16]
  sites: [100, 300, 1000]
  data_sets: 5
  permutations: 199
