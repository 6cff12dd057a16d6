"""Every figure in the docs. Run a module from the repository's root: `python -m benchmarks.paper`."""
