"""Data sets: which files a user gave, and the label, person and take of each."""
