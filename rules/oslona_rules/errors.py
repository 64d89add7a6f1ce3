"""The errors that the rules raise."""


class RulesError(ValueError):
    """The rules cannot work with this scene or question.

    The rules hold no words, so the error is a code with values. The bridge has its words under `error.<code>`.
    """

    def __init__(self, code: str, /, **values: object) -> None:
        super().__init__(code, values)
        self.code, self.values = code, values


class CrowdedShotError(Exception):
    """A caller asked for a ruling only if it would be quick, and this one may take more than a few milliseconds."""
