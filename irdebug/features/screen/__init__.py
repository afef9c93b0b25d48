"""The screen feature."""
