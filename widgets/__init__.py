"""The panes. Each draws the session and issues its commands."""
