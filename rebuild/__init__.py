"""Rebuilds everything in models/ and samples/ from a seed, on rendered hands alone: `make models`."""
