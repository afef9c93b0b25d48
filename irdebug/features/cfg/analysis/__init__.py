"""Control flow, divergence and exit unification."""
