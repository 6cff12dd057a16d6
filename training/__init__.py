"""Fitting the shipped weights. From the repository's root, run `python -m training.detector`."""
