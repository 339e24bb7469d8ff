"""Webcams, network cameras and RealSense devices. `streams` has the table of them."""
