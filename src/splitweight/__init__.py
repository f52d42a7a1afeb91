"""Cluster gene trees by their split weights, and test how well that works."""

import lazy_loader

# The public names are those of __init__.pyi. Each loads on first use: importing everything takes
# seconds, and most jobs need a fraction.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__version__ = "0.2.0"
