"""K-means, with many starts side by side."""
