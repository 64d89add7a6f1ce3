"""What Oslona has to tell a user, before it is put into any language."""

from oslona_bridge.basics.fields import Model


class Phrase(Model):
    """An error or a warning. Its words are in the catalogue under `error.<code>`."""

    code: str
    values: dict[str, "str | int | Phrase"]
    """What goes into the placeholders of those words. A value that is itself a phrase is put into words first."""


def phrase(code: str, /, **values: object) -> Phrase:
    """Returns a phrase. A value that is neither a whole number nor a phrase, such as a path, becomes text."""
    plain = {name: value if isinstance(value, int | Phrase) else str(value) for name, value in values.items()}
    # Validation is skipped because it would refuse a file name that is not valid Unicode.
    return Phrase.model_construct(code=code, values=plain)


def at_most(count: int, phrases: list[Phrase]) -> list[Phrase]:
    """Returns the first `count` phrases, followed by one that counts the rest if there are more."""
    rest = len(phrases) - count
    return [*phrases[:count], phrase("and_more", count=rest)] if rest > 0 else phrases
