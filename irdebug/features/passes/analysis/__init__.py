"""What each pass of the optimiser does to a function."""
