"""Loans: between known families, and from a donor that the linguist names."""
