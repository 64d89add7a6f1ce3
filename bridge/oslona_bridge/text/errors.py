"""Errors and warnings in words."""

from oslona_bridge.basics.phrases import Phrase
from oslona_bridge.text.catalogue import say


def in_words(phrase: Phrase, language: str = "en") -> str:
    """Returns the words of a phrase, with those of any phrase among its values inside them."""
    values = {name: in_words(it, language) if isinstance(it, Phrase) else it for name, it in phrase.values.items()}
    return say(f"error.{phrase.code}", language, **values)
