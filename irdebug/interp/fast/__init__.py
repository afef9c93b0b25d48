"""Generated Python for hot code whose values are all clean. docs/performance.md has the design."""
