"""Runs of both sides, and the verdict on them."""
