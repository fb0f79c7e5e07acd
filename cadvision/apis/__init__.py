"""Inferencers, their results and the model zoo."""
