"""What a kernel's LDS means for its occupancy."""
