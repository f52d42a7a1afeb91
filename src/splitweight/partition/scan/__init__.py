"""The search for breakpoints along one alignment, by distances and by quartets."""
