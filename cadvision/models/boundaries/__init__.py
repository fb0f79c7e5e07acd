"""Boundary Attention."""
