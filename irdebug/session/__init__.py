"""The one model behind every view: state, and the commands that change it."""
