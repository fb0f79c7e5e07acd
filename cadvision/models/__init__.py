"""Backbones and the models of both jobs."""
