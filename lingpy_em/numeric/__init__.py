"""Compiled kernels, the small neural network, and arrays in files. Nothing here is linguistic."""
