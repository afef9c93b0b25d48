"""The lds feature."""
