# What `spot` does with a sheet. A config overrides a phase by giving its own list under that key.
stages = dict(
    survey=[dict(type="FindScale")],
    spot=[dict(type="SpotSymbols")],
    measure=[dict(type="MeasureSymbols")],
)
