"""Hob, the building assistant: from a request in words to edits that wait to be accepted."""
