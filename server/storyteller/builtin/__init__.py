"""The storyteller that needs no key: a small local encoder as judge, and plain narration."""
