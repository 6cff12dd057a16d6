"""Cognate detection: from a `Lexicon` and the linguist's `Analysis` to a complete one."""
