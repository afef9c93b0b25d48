"""From IR back to the source that it came from."""
