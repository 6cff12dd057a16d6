"""The public functions: each reads its input, runs the models, and writes its output."""
