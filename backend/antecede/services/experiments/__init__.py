"""Experiments: algorithms × option values × repeats on one prepared table."""
