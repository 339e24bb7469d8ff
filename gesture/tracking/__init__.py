"""Searches frames for hands, and follows them through a stream. It serves depth and colour alike."""
