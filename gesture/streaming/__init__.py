"""Frames over time: following the hand, smoothing, and held gestures."""
