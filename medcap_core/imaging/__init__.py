"""Bytes to frames to the picture that a person sees."""
