"""Hob, the building assistant, as a model plays him: the steps that he can take, and his calls."""
