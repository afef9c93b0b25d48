"""Questions about a module: a module and options in, frozen results out."""
