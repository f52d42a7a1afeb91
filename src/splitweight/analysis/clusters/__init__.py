"""From trees as points to clusters: how many, and which tree is in which."""
