"""The program feature."""
