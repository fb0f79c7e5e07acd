"""Metrics of boundary finding."""
