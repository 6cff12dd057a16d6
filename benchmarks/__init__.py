"""Every figure in the docs. From the repository's root, run `python -m benchmarks.paper`."""
