class RulesError(ValueError):
    """The rules cannot work with this scene or question. The message says why, in a GM's words."""
