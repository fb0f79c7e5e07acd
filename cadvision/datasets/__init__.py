"""Datasets and transforms of both jobs."""
