"""K-means, a Gaussian mixture and Ward on sparse rows. Knows nothing of trees."""
