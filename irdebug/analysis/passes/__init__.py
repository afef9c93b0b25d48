"""The optimiser, pass by pass."""
