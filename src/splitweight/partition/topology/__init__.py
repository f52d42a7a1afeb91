"""Whether two subsets differ in topology, from the sites that favour each side of a quartet."""
