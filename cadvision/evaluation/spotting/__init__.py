"""Metrics of symbol spotting."""
