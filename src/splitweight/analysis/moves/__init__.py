"""Moves: departures from the main history that incomplete lineage sorting cannot explain."""
