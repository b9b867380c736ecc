"""Worlds, heroes, games and stories as files, and other programs' cards and lorebooks."""
