"""The search through the passes of a pipeline."""
