"""What the columns of a list mean: their headers, marks, and sets."""
