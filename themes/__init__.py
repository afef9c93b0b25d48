"""Colours, named by meaning."""
