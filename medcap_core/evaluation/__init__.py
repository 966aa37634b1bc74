"""Scores, intervals and error categories."""
