"""What other modules keep about cover and terrain: their fields, and what those come to in Oslona's own terms.

A board keeps each document with those fields as they were, so that it can be written out and read again. They are
translated on the way to the rules, and never changed. The GM's own tag wins over all of them.
"""
