"""The rows of each view. The pane, a script and `irdebug lds` all show these."""
