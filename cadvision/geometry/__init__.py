"""Geometry on NumPy arrays and drawings. Knows neither files nor models."""
