"""Making heroes, and all the ways in which they change for good."""
