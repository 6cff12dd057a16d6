"""Reflex prediction: a language's word from its cognates."""
