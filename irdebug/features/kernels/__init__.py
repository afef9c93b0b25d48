"""The kernels feature."""
