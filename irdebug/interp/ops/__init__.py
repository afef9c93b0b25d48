"""What each instruction means, one file per family."""
