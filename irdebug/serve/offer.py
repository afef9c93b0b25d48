"""What the teacher offers. The server prepares it once, and each visitor's process reads it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Offer:
    files: dict[str, str]  # by name, the path of a saved session or of a lesson (.md)
    limits: dict[str, int]  # by the names of the fields of RunOptions
