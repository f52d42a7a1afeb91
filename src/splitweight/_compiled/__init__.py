"""What compiled kernels share: Numba's options and cache, vectors, and the table of splits."""
