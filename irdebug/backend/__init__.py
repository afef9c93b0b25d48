"""Compiling for a target."""
