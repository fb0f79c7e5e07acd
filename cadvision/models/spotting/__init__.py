"""CADTransformer."""
