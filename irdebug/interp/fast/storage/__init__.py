"""Generated code that reads and writes the private fields of a MemoryObject.

A method call for each access would cost most of what the fast tier gains. So this package, alone
outside `interp/memory`, knows how an object is stored, and must change whenever that does.
"""
