"""Metrics of both jobs."""
