"""The default predictor. `model` lists its steps, and each step has a module."""
