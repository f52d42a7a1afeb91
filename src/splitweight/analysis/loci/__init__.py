"""What else is known of the loci, and how the histories relate to it."""
