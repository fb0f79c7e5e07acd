"""Parametric families of symbols. Each takes ``Dice`` that decide its style, and returns a ``Pen``.

What stands against a wall is centred on x = 0 with its back on y = 0, and faces +y. What sits in a wall is
centred on the origin, with the wall along x.
"""
