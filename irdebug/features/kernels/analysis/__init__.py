"""What the work-items of a launch are doing, and what its LDS holds."""
