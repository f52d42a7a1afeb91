"""The experiments of the config: pairs of species trees, from NNI to the summary."""
