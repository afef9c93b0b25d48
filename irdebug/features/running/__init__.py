"""The running feature."""
