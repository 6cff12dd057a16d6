"""From a sheet to its words: a proposed reading, the doubts about it, and following it."""
