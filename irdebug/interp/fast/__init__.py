"""Generated Python for hot code whose values are all clean. docs/architecture.md has the design."""
