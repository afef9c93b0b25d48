"""The program's memory. No other package knows how bytes, marks and pointers are stored.

The one exception is `fast/storage`, which writes the same accesses out as Python source.
"""
