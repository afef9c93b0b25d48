"""Kernel launches on the interpreter, and the checkers that observe them."""
