"""The bisect feature."""
