"""Guided lessons: Markdown files whose steps issue commands and ask for predictions."""

from irdebug.session.lessons.library import Library

__all__ = ["Library"]
