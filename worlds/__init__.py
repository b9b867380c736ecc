"""The worlds that ship with Rulebard, one folder each."""
