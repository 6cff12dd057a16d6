"""Reading and writing files. `dataset` is the one way in and out for a list of words."""
