"""The run, as rows: each view serves a pane and the console alike."""
