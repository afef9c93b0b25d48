"""The immutable model of a module, with the line numbers of the user's own file."""
