"""The roles that pick the words: the judge who reads a line, and the narrator who tells the result."""
