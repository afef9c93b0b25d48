"""The sched feature."""
