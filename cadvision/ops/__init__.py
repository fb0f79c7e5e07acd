"""Functions of tensors or arrays, in plain PyTorch and NumPy."""
