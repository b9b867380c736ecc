"""Starting a rule system from a few choices, or from a description of it."""
