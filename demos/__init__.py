"""Small programs and lessons that ship with irdebug."""
