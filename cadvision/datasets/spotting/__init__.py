"""Labelled drawings and their transforms."""
