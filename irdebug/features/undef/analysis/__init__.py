"""Where other choices of undef lead."""
