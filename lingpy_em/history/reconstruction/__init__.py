"""Reconstructing proto-forms: a draft from the daughters alone, which the linguist steers."""
