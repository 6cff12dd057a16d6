"""Aligning two words or a cognate set, and counting the sound correspondences that this shows."""
