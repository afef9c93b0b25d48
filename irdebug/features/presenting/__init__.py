"""The presenting feature."""
