"""The passes feature."""
