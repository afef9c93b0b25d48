"""Moving through a run: history, breakpoints and expressions. It builds no rows."""
