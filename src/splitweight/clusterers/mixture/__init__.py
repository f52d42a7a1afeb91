"""A Gaussian mixture with diagonal covariances."""
