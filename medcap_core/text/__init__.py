"""Tokens, the vocabulary and the concept table."""
