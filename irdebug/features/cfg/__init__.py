"""The cfg feature."""
