"""Writes files so that a failure or a mistaken path destroys nothing."""
