"""The optimiser: what each pass does to a function, and which pass broke a program."""
