"""What a game remembers: notes, finding those that bear on a line, and the scribe who summarises."""
