"""Breakpoints, watchpoints and stops on events."""

from irdebug.session.features import Feature

FEATURE = Feature("Breakpoints")
