class UserError(Exception):
    """Something that the user can mend. The message is one line: the cause, and what to do."""


class NotFoundError(UserError):
    """A token, scene or decision that was named is not there."""
