"""The checks for undefined behaviour that many instructions share."""
