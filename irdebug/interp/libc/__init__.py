"""A model of the C library. It never reaches the host."""
