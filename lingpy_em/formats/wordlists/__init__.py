"""Wordlists as LingPy and EDICTOR know them, and as people keep them in spreadsheets."""
