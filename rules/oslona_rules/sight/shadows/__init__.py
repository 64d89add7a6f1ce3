"""The shadows that screens cast on the panel, with a lamp at the attacker's eye."""
