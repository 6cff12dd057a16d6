"""How forms are written: in IPA, in ASJP code, or in a practical spelling."""
