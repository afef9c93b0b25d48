"""The undef feature."""
