"""Bounds on the cover that one body has from one attacker, in thousands of places at once.

A map or a plan asks the same attacker about every space, and most spaces are plainly open or plainly covered. A survey
proves that from what the attacker sees all round. It never guesses: where its bounds differ, the engine is asked.
"""
