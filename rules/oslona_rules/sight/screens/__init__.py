"""The parts of obstacles that can hide the panel, made ready for casting shadows from any vantage.

Two rules depend on where an obstacle stands, so obstacles are cut where they come near either token. Near the attacker
an obstacle is its own cover and is left out, unless it gives total cover. Near the target it is a shelter to crouch
behind.
"""
