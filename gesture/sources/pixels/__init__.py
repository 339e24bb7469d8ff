"""Tells what the pixels of an array mean: a photo, depth in some coding, or depth that was ruined."""
