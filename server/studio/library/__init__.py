"""Adding to a world from a preset's catalog, fitted to that world's own rules."""
