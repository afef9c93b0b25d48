"""The values feature."""
