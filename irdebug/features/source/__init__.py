"""The source feature."""
