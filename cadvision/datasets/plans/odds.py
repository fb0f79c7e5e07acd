"""How often the generator does each thing. A family of symbols keeps the odds of its own variants."""

# Of a plan.
SIZES = {"house": 3.0, "block": 4.5, "shell": 2.5}
"""A shell has large plain rooms and long unbroken walls, with little drawn over them."""
COLUMN_GRID = {"house": 0.1, "block": 0.45, "shell": 0.5}
UNFURNISHED = {"house": 0.3, "block": 0.08, "shell": 0.55}
DRAWN_OVER = {"house": 0.8, "block": 0.8, "shell": 0.4}
AXES = {"house": 0.25, "block": 0.6, "shell": 0.6}
BLIND_SHELL = 0.4
BLIND_SINGLE_LINE = 0.55
AXES_ON_FACES = 0.25
TILED_WET_ROOMS = 0.2
SINGLE_LINE_SHELL = 0.25
CURVED_BAY = 0.12
FACETED_BAY = 0.25
CUT_CORNER = 0.25
OPEN_PLAN = 0.35
WALL_STYLES = {"joined": 11.0, "pieces": 2.5, "layered": 3.5, "single": 2.0}
WALL_FILLS = {"none": 13.0, "solid": 3.5, "hatched": 2.5, "crosshatched": 0.7, "stippled": 0.4}
ONLY_OUTER_WALLS_FILLED = 0.35
SOLID_PARTITIONS = 0.3
COLUMN_MARKS = {"none": 7.0, "solid": 4.0, "cross": 1.0, "hatch": 1.0, "cased": 1.0}
GLAZED_FRONTS = 0.27
RIBBON_WINDOWS = 0.45
"""Of plans with glazed fronts: framed windows side by side, where the rest have curtain wall."""
GLAZED_PARTITIONS = 0.08
CASEMENTS = 0.2
SHUTTERS = 0.4
"""Of plans with casements."""
TERRACE = 0.35
VIEW_MARKS = 0.12
POOL = 0.1
ROOF = 0.2
FRAMING = 0.07
CONTOURS = 0.07
RETAINING_WALL = 0.12
BESIDE = {"nothing": 9.0, "schedule": 4.0, "elevation": 3.0, "circuit": 2.0, "swatches": 1.0}
BORDER = 0.15

# Of a room, a wall or a symbol.
CLOSETS = 0.12
STUB = 0.12
SKEW_PARTITION = 0.07
WALL_LEFT_OUT = 0.12
"""In an open plan."""
DOOR_BESIDE_DOOR = 0.2
LINED_LIFT_SHAFT = 0.25
MIRRORED_NEXT_DOOR = 0.3

# Of a plot or a scan.
LETTERED = 0.85
DIMENSIONED = 0.55
MANY_PENS = 0.55
HEAVY_WALLS = 0.5
DASHED_SWINGS = 0.15
DASHED_LAYER = 0.25
DRIVER_PLOT = 0.4
"""A printer driver rounds every vertex to its grid, and paints arcs as chords."""
GREY_FILLS = 0.25
SCANNERS = {"clean": 3.0, "one bit": 1.5, "grey": 5.5}
