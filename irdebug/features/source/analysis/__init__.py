"""How clang lowered each statement."""
