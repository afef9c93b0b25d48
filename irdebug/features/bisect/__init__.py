"""Finding the pass that broke a program."""

from irdebug.session.features import Feature

FEATURE = Feature("Bisect", cli={"bisect": "find the first pass that changes behaviour"})
