"""From alignments, partition files and tables of groups to subsets of sites."""
