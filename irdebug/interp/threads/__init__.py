"""The threads of an ordinary program: their turns, their waits, their ends and their races."""
