"""JSON Schemas of world and scenario files, written by `scripts/schemas`."""
