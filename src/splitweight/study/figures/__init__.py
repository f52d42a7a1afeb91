"""A module of figures for each kind of experiment."""
