"""From labelled lines to openings, walls and rooms.

Each plan view is measured on its own, in metres from its corner, with points as complex numbers.
"""
