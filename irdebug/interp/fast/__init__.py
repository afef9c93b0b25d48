"""Generated Python for hot code whose values are all clean."""
