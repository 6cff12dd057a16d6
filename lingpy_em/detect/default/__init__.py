"""The default detector. `model` lists its steps, and each step has a module."""
