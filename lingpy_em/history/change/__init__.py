"""The one model of sound change along a tree. `fitting.py` has a map of this folder."""
