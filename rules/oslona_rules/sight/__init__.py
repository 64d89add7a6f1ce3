"""Geometry: how much of a target is hidden, from where, and by what.

Begin with measure.py, which takes these steps in order:

    shot.py        The two ends, and the frame between them
    corridor.py    What stands between them, and the target as a panel
    as_met.py      What changes in those obstacles for where the two ends stand
    screens.py     The parts of those obstacles that can hide it, less what own_cover.py takes out
    shadows.py     What each screen hides from one vantage
    look.py        What they all hide together
    body.py        The vantage that leaves least hidden. corners.py is the other method
    minimums.py    Degrees that obstacles give for where they stand
    woods.py       The depth of the branches between
    spreading.py   Whether an area gets round corners
    view.py        What was found
    profile.py     The shot from the side. side_view.py makes a picture of that

docs/geometry.md has pictures.
"""
