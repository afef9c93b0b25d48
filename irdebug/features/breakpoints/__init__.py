"""The breakpoints feature."""
