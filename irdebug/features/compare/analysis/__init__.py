"""Testing whether one function may replace another."""
